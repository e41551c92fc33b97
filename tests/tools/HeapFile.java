import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;

/** Reads an HPROF file, and checks that it is whole and that every reference in it leads somewhere. */
final class HeapFile {
    private static final int REFERENCE = 2;
    private static final int[] SIZES = {0, 0, 8, 0, 1, 2, 4, 8, 1, 2, 4, 8};

    private record Layout(long superclass, List<Byte> fields) {}

    private final Map<Long, String> texts = new HashMap<>();
    private final Map<String, Long> classes = new HashMap<>();
    private final Map<Long, Layout> layouts = new HashMap<>();
    private final Map<Long, List<ByteBuffer>> instances = new HashMap<>();
    private final Set<Long> defined = new HashSet<>(Set.of(0L)), used = new HashSet<>();

    HeapFile(Path path) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(path));
        assert text(take(file, 19)).equals("JAVA PROFILE 1.0.2\0") && take(file, 12).getInt() == 8;
        byte tag = 0;
        while (file.hasRemaining()) {
            tag = take(file, 5).get();
            ByteBuffer body = take(file, file.getInt());
            if (tag == 0x01) texts.put(body.getLong(), text(body));
            if (tag == 0x02) classes.put(Objects.requireNonNull(texts.get(body.getLong(16))), body.getLong(4));
            while (tag == 0x1C && body.hasRemaining()) readEntry(body);
        }
        assert tag == 0x2C;
        instances.forEach((type, all) -> all.forEach(fields -> readFields(type, fields.duplicate())));
        used.removeAll(defined);
        assert used.isEmpty() : used.size() + " references lead nowhere";
    }

    /** The fields of each. */
    List<ByteBuffer> instancesOf(String name) {
        return instances.getOrDefault(classes.get(name), List.of());
    }

    private static ByteBuffer take(ByteBuffer from, int size) {
        return from.position(from.position() + size).slice(from.position() - size, size);
    }

    private static String text(ByteBuffer bytes) {
        return java.nio.charset.StandardCharsets.UTF_8.decode(bytes).toString();
    }

    private void readValue(ByteBuffer from, int type) {
        ByteBuffer value = take(from, SIZES[type]);
        if (type == REFERENCE) used.add(value.getLong());
    }

    private void readFields(long type, ByteBuffer fields) {
        for (; type != 0; type = layouts.get(type).superclass) layouts.get(type).fields.forEach(each -> readValue(fields, each));
        assert !fields.hasRemaining();
    }

    private void readEntry(ByteBuffer in) {
        int tag = in.get() & 0xFF;
        long id = in.getLong();
        if (tag < 0x20 || tag == 0xFF) {
            used.add(id);
            take(in, tag == 0x01 || tag == 0x03 || tag == 0x08 ? 8 : 0);
            return;
        }
        assert defined.add(id);
        in.getInt();
        if (tag == 0x20) {
            layouts.put(id, readClass(in));
        } else if (tag == 0x21) {
            instances.computeIfAbsent(in.getLong(), type -> new ArrayList<>()).add(take(in, in.getInt()));
        } else {
            int length = in.getInt();
            if (tag == 0x23) take(in, length * SIZES[in.get()]);
            for (int i = 0; tag == 0x22 && i <= length; i++) readValue(in, REFERENCE); // The first is its class.
        }
    }

    private Layout readClass(ByteBuffer in) {
        Layout layout = new Layout(in.getLong(in.position()), new ArrayList<>());
        for (int i = 0; i < 6; i++) readValue(in, REFERENCE);
        take(in, 6);
        for (int count = in.getChar(); count > 0; count--) readValue(in, take(in, 9).get(8));
        for (int count = in.getChar(); count > 0; count--) layout.fields.add(take(in, 9).get(8));
        return layout;
    }
}

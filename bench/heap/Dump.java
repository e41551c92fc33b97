package heap;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * Leaks about so many objects in one shape, and times a dump with paths to roots while a thread ticks.
 *
 * <pre>Dump List|Array|Map|Loaders objects</pre>
 */
public final class Dump {
    private static final class Link {
        Link next;
    }

    /** Its class keeps what it has made, and one instance keeps its class and its loader. */
    public static final class Plugin implements Supplier<Object> {
        private static final int OBJECTS = 10_000;
        private static final List<Object> CACHE = new ArrayList<>();

        @Override
        public Object get() {
            for (int i = 0; i < OBJECTS; i++) CACHE.add(new int[1]);
            return this;
        }
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    private static final String EVENT = "jdk.OldObjectSample";
    private static Object leak;
    private static volatile Object garbage;

    private Dump() {}

    public static void main(String[] args) throws IOException, InterruptedException, ReflectiveOperationException {
        Path file = Files.createTempFile("leak", ".jfr");
        try (Recording recording = new Recording()) {
            // Where its queue overflows, HotSpot goes on for many minutes.
            recording.enable(EVENT).withStackTrace().with("cutoff", "30 s");
            recording.start();
            leak = build(args[0], Integer.parseInt(args[1]));
            // HotSpot reports nothing until a sample has died.
            for (int i = 0; i < 8; i++) garbage = new byte[8 << 20];
            garbage = null;
            System.gc();

            Ticker ticker = new Ticker();
            long start = System.nanoTime();
            recording.stop();
            recording.dump(file);
            System.out.println("@figure dump " + (System.nanoTime() - start));
            System.out.println("@figure gap " + ticker.stop());
            List<RecordedEvent> samples = RecordingFile.readAllEvents(file).stream()
                    .filter(event -> event.getEventType().getName().equals(EVENT)).toList();
            double rooted = samples.stream().filter(sample -> sample.getValue("root") != null).count();
            System.out.println("@figure rooted " + (samples.isEmpty() ? 0 : rooted / samples.size()));
        } finally {
            Files.delete(file);
        }
    }

    private static Object build(String shape, int objects) throws IOException, ReflectiveOperationException {
        switch (shape) {
            case "List" -> {
                Link head = new Link(), tail = head;
                for (int i = 0; i < objects; i++) tail = tail.next = new Link();
                return head;
            }
            case "Array" -> {
                Link[] array = new Link[objects];
                for (int i = 0; i < objects; i++) array[i] = new Link();
                return array;
            }
            case "Map" -> {
                Map<Integer, Link> map = new HashMap<>();
                for (int i = 0; i < objects / 3; i++) map.put(i * 0x9E3779B1, new Link());
                return map;
            }
            case "Loaders" -> {
                return plugins(objects / Plugin.OBJECTS);
            }
            default -> throw new IllegalArgumentException("no shape is called " + shape);
        }
    }

    private static List<Object> plugins(int count) throws IOException, ReflectiveOperationException {
        List<Object> plugins = new ArrayList<>();
        try (InputStream in = Dump.class.getResourceAsStream("Dump$Plugin.class")) {
            byte[] bytes = in.readAllBytes();
            for (int i = 0; i < count; i++) {
                plugins.add(((Supplier<?>) new Loader().define(bytes).getConstructor().newInstance()).get());
            }
        }
        return plugins;
    }
}

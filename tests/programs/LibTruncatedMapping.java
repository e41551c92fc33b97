import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Touching the part of a mapping that its file no longer has is an InternalError, though perhaps a late one. */
public class LibTruncatedMapping {
    static final int SIZE = 1 << 16, FAR = 40_000;
    static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    static double sink;

    static void attempt(String name, FileChannel channel, Runnable access) throws Exception {
        channel.write(java.nio.ByteBuffer.allocate(1), SIZE);
        for (int i = 0; i < 3000; i++) access.run();
        channel.truncate(0);
        attemptOnce(name, access);
    }

    static void attemptOnce(String name, Runnable access) throws InterruptedException {
        try {
            access.run();
            for (int i = 0; i < 100; i++) Thread.sleep(1);
            System.out.println(name + ": no error");
        } catch (InternalError e) {
            System.out.println(name + ": " + e.getMessage().contains("unsafe memory access"));
        }
    }

    public static void main(String[] arguments) throws Exception {
        Path file = Files.createTempFile(Path.of(""), "mapped", null);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            MappedByteBuffer buffer = channel.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            attempt("get", channel, () -> sink += buffer.get(FAR));
            attempt("getChar", channel, () -> sink += buffer.getChar(FAR));
            attempt("getInt", channel, () -> sink += buffer.getInt(FAR));
            attempt("getDouble", channel, () -> sink += buffer.getDouble(FAR));
            attempt("put", channel, () -> buffer.put(FAR, (byte) 1));
            attempt("putShort", channel, () -> buffer.putShort(FAR, (short) 1));
            attempt("putLong", channel, () -> buffer.putLong(FAR, 1));
            attempt("putFloat", channel, () -> buffer.putFloat(FAR, (float) sink));
            attempt("getAndAdd", channel, () -> sink += (long) LONGS.getAndAdd(buffer, FAR, 1L));
            attempt("bulk get", channel, () -> buffer.get(FAR, new byte[1000]));
            attempt("bulk put", channel, () -> buffer.put(FAR, new byte[1000]));
            // HotSpot's compiled code does not survive this one, so it must stay cold.
            channel.write(java.nio.ByteBuffer.allocate(1), 0); // The comparison starts well, on the first page.
            attemptOnce("mismatch", () -> sink += buffer.mismatch(java.nio.ByteBuffer.allocate(SIZE)));
        }
    }
}

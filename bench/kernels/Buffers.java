// Writing and reading records in heap and direct byte buffers and in data streams.
package kernels;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongSupplier;

public final class Buffers implements LongSupplier {
    private static final int RECORDS = 3000;

    private final List<ByteBuffer> buffers = List.of(ByteBuffer.allocate(16 * RECORDS), ByteBuffer.allocateDirect(16 * RECORDS));

    @Override
    public long getAsLong() {
        long checksum = 0;
        for (ByteBuffer buffer : buffers) {
            buffer.clear();
            for (int i = 0; i < RECORDS; i++) buffer.put((byte) i).putInt(i).putDouble(i * 0.5);
            for (buffer.flip(); buffer.hasRemaining(); ) checksum += buffer.get() + buffer.getInt() + (long) buffer.getDouble();
        }
        try {
            var bytes = new ByteArrayOutputStream();
            var out = new DataOutputStream(bytes);
            for (int i = 0; i < RECORDS; i++) {
                out.writeLong(i);
                out.writeUTF("record");
            }
            var in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
            for (int i = 0; i < RECORDS; i++) checksum += in.readLong() + in.readUTF().length();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return checksum;
    }
}

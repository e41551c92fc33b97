// CRC-32, CRC-32C, MD5, SHA-256 and Base64.
package kernels;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

public final class Checksums implements LongSupplier {
    private final byte[] data = new byte[32 * 1024];
    private final List<MessageDigest> digests = List.of(MessageDigest.getInstance("MD5"), MessageDigest.getInstance("SHA-256"));

    public Checksums() throws NoSuchAlgorithmException {
        new Random(3).nextBytes(data);
    }

    @Override
    public long getAsLong() {
        long checksum = 0;
        for (var crc : List.of(new CRC32(), new CRC32C())) {
            for (int length = 10; length < data.length; length *= 2) crc.update(data, 3, length);
            checksum += crc.getValue();
        }
        for (MessageDigest digest : digests) checksum = checksum * 31 + Arrays.hashCode(digest.digest(data));
        return checksum + Arrays.hashCode(Base64.getDecoder().decode(Base64.getEncoder().encode(data)));
    }
}

// Bit arithmetic over bytes: FNV-1a, a table-driven CRC and a multiply-rotate mix, all in Java.
package kernels;

import java.util.Random;
import java.util.function.LongSupplier;

public final class Hashing implements LongSupplier {
    private final byte[] data = new byte[256 * 1024];
    private final int[] crcTable = new int[256];

    public Hashing() {
        new Random(1).nextBytes(data);
        for (int i = 0; i < crcTable.length; i++) {
            int entry = i;
            for (int bit = 0; bit < 8; bit++) entry = entry >>> 1 ^ (-(entry & 1) & 0xEDB88320);
            crcTable[i] = entry;
        }
    }

    @Override
    public long getAsLong() {
        long fnv = 0xCBF29CE484222325L;
        for (byte b : data) fnv = (fnv ^ (b & 0xFF)) * 0x100000001B3L;
        int crc = -1;
        for (byte b : data) crc = crcTable[(crc ^ b) & 0xFF] ^ crc >>> 8;
        long mix = 0;
        for (int i = 0; i < data.length; i += 2) {
            mix = Long.rotateLeft(mix + (data[i] << 8 | data[i + 1] & 0xFF), 31) * 0x9E3779B97F4A7C15L;
        }
        return fnv ^ crc ^ mix;
    }
}

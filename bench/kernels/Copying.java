// System.arraycopy, clone, copyOf, fill and equals, on short and long arrays.
package kernels;

import java.util.Arrays;
import java.util.function.LongSupplier;

public final class Copying implements LongSupplier {
    @Override
    public long getAsLong() {
        long checksum = 0;
        for (int length = 2; length <= 8192; length *= 8) {
            int[] numbers = new int[length];
            byte[] bytes = new byte[length];
            Object[] objects = new Object[length];
            for (int round = 0; round < 2 + 8192 / length; round++) {
                numbers[0] = round;
                System.arraycopy(numbers, 0, numbers, 1, length - 1);
                objects[0] = bytes;
                System.arraycopy(objects, 0, objects, 1, length - 1);
                Arrays.fill(bytes, (byte) round);
                checksum += Arrays.equals(bytes, bytes.clone()) ? numbers[length - 1] : -1;
                checksum += Arrays.copyOf(objects, length + 1).length + Arrays.copyOfRange(numbers, 1, length)[0];
            }
        }
        return checksum;
    }
}

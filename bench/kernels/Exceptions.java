// Exceptions with stack traces, thrown through a few frames and their finally blocks.
package kernels;

import java.util.function.LongSupplier;

public final class Exceptions implements LongSupplier {
    private long unwound;

    @Override
    public long getAsLong() {
        unwound = 0;
        long checksum = 0;
        for (int i = 0; i < 20_000; i++) {
            try {
                checksum += descend(4, i);
            } catch (IllegalArgumentException e) {
                checksum = checksum * 31 + e.getMessage().length();
            }
        }
        return checksum + unwound;
    }

    private int descend(int depth, int value) {
        if (depth == 0 && value % 10 == 0) throw new IllegalArgumentException("a multiple of ten");
        try {
            return depth == 0 ? value : descend(depth - 1, value) + 1;
        } finally {
            unwound++;
        }
    }
}

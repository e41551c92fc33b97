// Calls and little else: Fibonacci numbers, and the queens puzzle by backtracking.
package kernels;

import java.util.function.LongSupplier;

public final class Recursion implements LongSupplier {
    @Override
    public long getAsLong() {
        return fibonacci(27) * 1000L + queens(9, 0, 0, 0);
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int queens(int size, int columns, int rising, int falling) {
        int all = (1 << size) - 1;
        if (columns == all) return 1;
        int solutions = 0;
        for (int free = all & ~(columns | rising | falling); free != 0; free &= free - 1) {
            int place = free & -free;
            solutions += queens(size, columns | place, (rising | place) << 1, (falling | place) >> 1);
        }
        return solutions;
    }
}

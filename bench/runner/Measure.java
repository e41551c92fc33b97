package runner;

import java.util.function.LongSupplier;

/**
 * Measures one kernel in this JVM, and prints its checksum and the mean nanoseconds that one run of it took. The
 * arguments are the kernel's class, the milliseconds to warm up for and those to measure for.
 */
public final class Measure {
    public static void main(String[] args) throws ReflectiveOperationException {
        var kernel = (LongSupplier) Class.forName(args[0]).getConstructor().newInstance();
        long checksum = kernel.getAsLong();
        meanNanos(kernel, checksum, Long.parseLong(args[1]));
        long nanos = meanNanos(kernel, checksum, Long.parseLong(args[2]));
        System.out.println(checksum);
        System.out.println("@figure nanos " + nanos);
    }

    // The mean and not the best, so that collections and the recorder are paid for.
    static long meanNanos(LongSupplier kernel, long checksum, long millis) {
        long start = System.nanoTime(), elapsed, runs = 0;
        do {
            long result = kernel.getAsLong();
            if (result != checksum) throw new AssertionError("checksum " + checksum + " became " + result);
            runs++;
            elapsed = System.nanoTime() - start;
        } while (elapsed < millis * 1_000_000);
        return elapsed / runs;
    }
}

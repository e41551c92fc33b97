package heap;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/**
 * One thread makes, fills, copies, clones and loops over big arrays. Another asks for one collection after the other,
 * so that pauses fall into each kind of work.
 *
 * <pre>Bulk megabytes-per-array</pre>
 */
public final class Bulk {
    private static final int ROUNDS = 20, MILLIS_BETWEEN_COLLECTIONS = 5;

    private Bulk() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        int length = Integer.parseInt(args[0]) * (1 << 20) / Long.BYTES;
        try (PauseReport _ = new PauseReport()) {
            Ticker ticker = new Ticker();
            CompletableFuture<Long> checksum = CompletableFuture.supplyAsync(() -> work(length));
            while (!checksum.isDone()) {
                System.gc();
                Thread.sleep(MILLIS_BETWEEN_COLLECTIONS);
            }
            System.out.println(checksum.join() + "\n@figure gap " + ticker.stop());
        }
    }

    private static long work(int length) {
        long checksum = 0;
        for (int round = 0; round < ROUNDS; round++) checksum += numbers(length, round) + references(length, round);
        return checksum;
    }

    private static long numbers(int length, int round) {
        long[] array = new long[length];
        Arrays.fill(array, round);
        long[] copy = array.clone();
        MemorySegment.ofArray(array).fill((byte) round);
        MemorySegment.copy(MemorySegment.ofArray(array), 0, MemorySegment.ofArray(copy), 0, array.length * 4L);
        System.arraycopy(copy, 0, copy, 1, length - 1);
        long sum = Arrays.mismatch(array, copy);
        for (long each : copy) sum = 31 * sum + each;
        return sum;
    }

    private static long references(int length, int round) {
        Object[] array = new Object[length];
        Arrays.fill(array, round);
        Object[] copy = array.clone();
        System.arraycopy(array, 0, copy, 1, length - 1);
        return Arrays.copyOf(copy, length, Integer[].class)[length - 1]; // Checks each element's class.
    }
}

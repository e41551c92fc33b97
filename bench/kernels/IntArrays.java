// Loops over int arrays with unpredictable branches: a heap sort, then binary searches.
package kernels;

import java.util.Random;
import java.util.function.LongSupplier;

public final class IntArrays implements LongSupplier {
    private final int[] input = new Random(1).ints(20_000).toArray();

    @Override
    public long getAsLong() {
        int[] values = input.clone();
        for (int i = values.length / 2 - 1; i >= 0; i--) siftDown(values, i, values.length);
        for (int end = values.length - 1; end > 0; end--) {
            int largest = values[0];
            values[0] = values[end];
            values[end] = largest;
            siftDown(values, 0, end);
        }
        long checksum = 0;
        for (int value : input) checksum = checksum * 31 + rank(values, value);
        return checksum;
    }

    static void siftDown(int[] heap, int at, int end) {
        int value = heap[at];
        for (int child = 2 * at + 1; child < end; at = child, child = 2 * at + 1) {
            if (child + 1 < end && heap[child + 1] > heap[child]) child++;
            if (heap[child] <= value) break;
            heap[at] = heap[child];
        }
        heap[at] = value;
    }

    static int rank(int[] sorted, int value) {
        int low = 0, high = sorted.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < value) low = middle + 1;
            else high = middle;
        }
        return low;
    }
}

// VarHandles, atomics, a concurrent map and a concurrent queue, on one thread.
package kernels;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

public final class Atomics implements LongSupplier {
    private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);

    @Override
    public long getAsLong() {
        long[] cells = new long[64];
        var total = new LongAdder();
        var newest = new AtomicReference<Integer>(0);
        var counts = new ConcurrentHashMap<Integer, Integer>();
        var queue = new ConcurrentLinkedQueue<Integer>();
        for (int i = 0; i < 10_000; i++) {
            ELEMENT.setRelease(cells, i & 63, (long) ELEMENT.getAcquire(cells, i * 7 & 63) + i);
            newest.compareAndSet(newest.get(), i);
            counts.merge(i % 500, 1, Integer::sum);
            queue.add(i);
            if (i % 3 != 0) total.add(queue.remove());
        }
        return cells[5] + total.sum() + newest.get() + counts.get(7);
    }
}

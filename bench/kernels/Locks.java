// Uncontended synchronisation: monitors, a ReentrantLock, atomics, a VarHandle and a ConcurrentHashMap.
package kernels;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;

public final class Locks implements LongSupplier {
    private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);

    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicLong atomic = new AtomicLong();
    private long guarded;

    @Override
    public long getAsLong() {
        atomic.set(0);
        guarded = 0;
        int[] slots = new int[64];
        var table = new ConcurrentHashMap<Integer, Integer>();
        for (int i = 0; i < 15_000; i++) {
            addUnderMonitor(i);
            addUnderLock(atomic.incrementAndGet());
            int seen = (int) ELEMENT.getAcquire(slots, i % 64);
            ELEMENT.compareAndSet(slots, i % 64, seen, seen + i);
            table.merge(i % 512, 1, Integer::sum);
        }
        return guarded + slots[7] + table.hashCode();
    }

    private synchronized void addUnderMonitor(long amount) {
        guarded += amount;
    }

    private void addUnderLock(long amount) {
        lock.lock();
        try {
            guarded += amount;
        } finally {
            lock.unlock();
        }
    }
}

// One thread that enters monitors: singly, one inside another, and recursively.
package threads;

import java.util.function.LongSupplier;

public final class UncontendedLocking implements LongSupplier {
    private final Object inner = new Object();
    private long count;

    @Override
    public long getAsLong() {
        count = 0;
        for (int i = 0; i < 50_000; i++) {
            add(i);
            addNested(i);
        }
        return count;
    }

    private synchronized void add(int amount) {
        count += amount;
    }

    private synchronized void addNested(int amount) {
        add(amount);
        synchronized (inner) {
            count ^= amount;
        }
    }
}

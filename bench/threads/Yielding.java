// Many virtual threads that yield at the bottom of a few dozen frames.
package threads;

import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

public final class Yielding implements LongSupplier {
    @Override
    public long getAsLong() {
        var total = new LongAdder();
        Team.run(Thread.ofVirtual(), 100, member -> { for (int i = 0; i < 20; i++) total.add(descend(30, "frame")); });
        return total.sum();
    }

    private static int descend(int depth, String held) {
        if (depth > 0) return descend(depth - 1, held) + held.length();
        for (int i = 0; i < 10; i++) Thread.yield();
        return 0;
    }
}

// A hot loop around one small method. The checksum includes how many events the agent saw meanwhile.
package agents;

import java.util.function.LongSupplier;

public final class SmallCalls implements LongSupplier {
    private static final int CALLS = 10_000;

    @Override
    public long getAsLong() {
        long before = events();
        long hash = 0;
        for (int i = 0; i < CALLS; i++) hash = mix(hash, i);
        return hash + Math.min(events() - before, 2 * CALLS);
    }

    private static long mix(long hash, int value) {
        return hash * 31 + value;
    }

    private static native long events();
}

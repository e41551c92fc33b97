// Eight virtual threads that do a little work outside one monitor and a little inside it.
package threads;

import java.util.function.LongSupplier;

public class ContendedLocking implements LongSupplier {
    private long total;

    Thread.Builder builder() {
        return Thread.ofVirtual();
    }

    @Override
    public long getAsLong() {
        total = 0;
        Team.run(builder(), 8, member -> {
            long value = member;
            for (int i = 0; i < 40_000; i++) {
                for (int step = 0; step < 10; step++) value = (value ^ value >>> 7) * 31 + step;
                add(value);
            }
        });
        return total;
    }

    private synchronized void add(long value) {
        total += value;
    }

    public static final class PlatformContention extends ContendedLocking {
        @Override
        Thread.Builder builder() {
            return Thread.ofPlatform();
        }
    }
}

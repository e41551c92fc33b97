// Virtual threads: waves of them that start, yield, wait for one another at a latch, and end.
package loads;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;

public final class Switching {
    static final int THREADS = 2000;
    static final LongAdder SUM = new LongAdder();

    public static void main(String[] args) throws InterruptedException {
        for (int wave = 25 * Integer.parseInt(args[0]); wave > 0; wave--) runWave();
        System.out.println(SUM.sum());
    }

    static void runWave() throws InterruptedException {
        var arrived = new CountDownLatch(THREADS);
        var ended = new CountDownLatch(THREADS);
        for (int i = 0; i < THREADS; i++) {
            int id = i;
            Thread.startVirtualThread(() -> {
                Thread.yield();
                arrived.countDown();
                try {
                    arrived.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                SUM.add(id);
                ended.countDown();
            });
        }
        ended.await();
    }
}

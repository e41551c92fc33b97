package heap;

import java.util.concurrent.locks.LockSupport;

/** A thread that wakes each millisecond and allocates, so that pauses and allocation stalls alike delay it. */
final class Ticker {
    private final Thread thread = Thread.ofPlatform().daemon().unstarted(this::tick);
    private volatile boolean isStopped;
    private volatile long[] lastTick = {System.nanoTime()};
    private long longestGap;

    Ticker() {
        thread.start();
    }

    /** Returns the longest time between two ticks, in nanoseconds. */
    long stop() throws InterruptedException {
        isStopped = true;
        thread.join();
        return longestGap;
    }

    private void tick() {
        while (!isStopped) {
            LockSupport.parkNanos(1_000_000);
            long[] now = {System.nanoTime()};
            longestGap = Math.max(longestGap, now[0] - lastTick[0]);
            lastTick = now;
        }
    }
}

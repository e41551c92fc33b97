// Starts a million virtual threads, waits until all of them are parked at once, and lets them finish.
package threads;

import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

public final class MillionParked {
    private static volatile boolean isReleased;

    public static void main(String[] args) throws InterruptedException {
        var sum = new LongAdder();
        var threads = new Thread[1_000_000];
        for (int i = 0; i < threads.length; i++) {
            int id = i;
            threads[i] = Thread.startVirtualThread(() -> {
                while (!isReleased) LockSupport.park();
                sum.add(id);
            });
        }
        for (Thread thread : threads) {
            while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        }
        isReleased = true;
        for (Thread thread : threads) LockSupport.unpark(thread);
        for (Thread thread : threads) thread.join();
        System.out.println(sum);
    }
}

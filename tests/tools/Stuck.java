import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;

/** A program with a deadlock and a known number of objects. It ends when its input does. */
final class Stuck {
    static class Kept {
        long first = 0x1122334455667788L, second;
    }

    static final class Dropped {}

    static final class Gate {}

    static final Gate GATE = new Gate();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final Phaser BOTH_HOLD_ONE = new Phaser(2);

    static synchronized void monitorFirst() {
        synchronized (GATE) {
            BOTH_HOLD_ONE.arriveAndAwaitAdvance();
            LOCK.lock();
        }
    }

    static void lockFirst() {
        LOCK.lock();
        BOTH_HOLD_ONE.arriveAndAwaitAdvance();
        synchronized (GATE) {
            throw new AssertionError();
        }
    }

    static void waitForEver() {
        Kept monitor = new Kept() {};
        synchronized (monitor) {
            try {
                monitor.wait();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        Kept[] kept = new Kept[1234];
        java.util.Arrays.setAll(kept, index -> new Kept());
        WeakReference<Dropped> dropped = new WeakReference<>(new Dropped());
        Thread.ofPlatform().daemon().name("één").start(Stuck::monitorFirst);
        Thread two = Thread.ofPlatform().daemon().name("two").start(Stuck::lockFirst);
        Thread waiting = Thread.ofVirtual().name("waiting").start(Stuck::waitForEver);
        while (waiting.getState() != Thread.State.WAITING) Thread.sleep(5);
        while (!LOCK.hasQueuedThreads() || two.getState() != Thread.State.BLOCKED) Thread.sleep(5);
        System.out.println("ready");
        while (System.in.read() >= 0) System.out.println("cleared " + dropped.refersTo(null));
        Reference.reachabilityFence(kept);
    }
}

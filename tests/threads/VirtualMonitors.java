// Races virtual, pinned and platform threads over monitors, with timeouts, interrupts and stack traces in between.
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import jdk.internal.vm.Continuation;

public class VirtualMonitors {
    interface Action { void run() throws Exception; }

    public static void main(String[] args) throws Exception {
        sharesABuffer();
        wakesPinnedThreads();
        showsWhereThreadsAre();
        findsBindingsAfterOverflow();
    }

    static Thread start(Thread.Builder builder, Action action) {
        return builder.start(() -> {
            try {
                action.run();
            } catch (Exception e) {
                System.out.println("unexpected " + e);
            }
        });
    }

    static void awaitState(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    static class Buffer {
        private final Queue<Integer> items = new ArrayDeque<>();
        long taken;

        synchronized void put(int item) {
            while (items.size() == 2) await(0);
            items.add(item);
            if (item % 16 == 0) Thread.yield();
            notifyAll();
        }

        synchronized void take(long timeout) {
            while (items.isEmpty()) await(timeout);
            taken += items.remove();
            notifyAll();
        }

        private synchronized void await(long timeout) {
            try {
                wait(timeout);
            } catch (InterruptedException e) {
                if (!Thread.holdsLock(this)) System.out.println("interrupted without the monitor");
            }
        }
    }

    static void sharesABuffer() throws InterruptedException {
        Buffer buffer = new Buffer();
        List<Thread> threads = new ArrayList<>();
        for (int pair = 0; pair < 8; pair++) {
            Thread.Builder builder = pair == 0 ? Thread.ofPlatform() : Thread.ofVirtual();
            long timeout = pair % 2;
            threads.add(start(builder, () -> { for (int i = 0; i < 400; i++) buffer.put(i); }));
            threads.add(start(builder, () -> { for (int i = 0; i < 400; i++) buffer.take(timeout); }));
        }
        for (int turn = 0; threads.stream().anyMatch(Thread::isAlive); turn++) {
            threads.get(turn % threads.size()).interrupt();
            threads.get(turn * 7 % threads.size()).getStackTrace();
            LockSupport.parkNanos(100_000);
        }
        System.out.println("taken " + buffer.taken);
    }

    static int entries;

    /** Every carrier sleeps in the queue behind threads that have unmounted, and that would need a carrier. */
    static void wakesPinnedThreads() throws InterruptedException {
        Object lock = new Object();
        List<Thread> threads = new ArrayList<>();
        synchronized (lock) {
            for (int i = 0; i < 7; i++) {
                boolean isPinned = i >= 4;
                threads.add(start(Thread.ofVirtual(), () -> {
                    if (isPinned) Continuation.pin();
                    synchronized (lock) { entries++; }
                    if (isPinned) Continuation.unpin();
                }));
                awaitState(threads.getLast(), Thread.State.BLOCKED);
            }
        }
        for (Thread thread : threads) thread.join();
        System.out.println("entries " + entries);

        Thread waiter = start(Thread.ofVirtual(), () -> {
            Continuation.pin();
            synchronized (lock) {
                try {
                    while (true) lock.wait();
                } catch (InterruptedException e) {
                    System.out.println("pinned wait interrupted " + Thread.currentThread().isInterrupted());
                }
            }
            Continuation.unpin();
        });
        awaitState(waiter, Thread.State.WAITING);
        waiter.interrupt();
        waiter.join();
    }

    static List<String> methodsOf(Thread thread) {
        return Stream.of(thread.getStackTrace()).map(frame -> frame.getMethodName().replaceAll("\\$.*", "")).toList();
    }

    static void enter(Object lock) {
        synchronized (lock) { entries++; }
    }

    static void awaitNotice(Object lock) throws InterruptedException {
        synchronized (lock) { lock.wait(); }
    }

    static void spinBelow(int depth, CountDownLatch arrived, AtomicBoolean stop) {
        if (depth > 0) {
            spinBelow(depth - 1, arrived, stop);
            return;
        }
        Thread.yield();  // Most of its frames stay frozen.
        arrived.countDown();
        while (!stop.get()) Thread.onSpinWait();
    }

    static void showsWhereThreadsAre() throws InterruptedException {
        Object lock = new Object();
        Thread waiting = start(Thread.ofVirtual(), () -> awaitNotice(lock));
        awaitState(waiting, Thread.State.WAITING);
        System.out.println("waiting " + methodsOf(waiting));
        Thread blocked;
        synchronized (lock) {
            blocked = start(Thread.ofVirtual(), () -> enter(lock));
            awaitState(blocked, Thread.State.BLOCKED);
            System.out.println("blocked " + methodsOf(blocked));
            lock.notify();
            awaitState(waiting, Thread.State.BLOCKED);
        }
        waiting.join();
        blocked.join();
        System.out.println("ended " + methodsOf(blocked));

        CountDownLatch arrived = new CountDownLatch(1);
        AtomicBoolean stop = new AtomicBoolean();
        Thread running = start(Thread.ofVirtual(), () -> spinBelow(300, arrived, stop));
        arrived.await();
        List<String> methods = methodsOf(running);
        System.out.println("running " + methods.stream().filter("spinBelow"::equals).count() + " " + methods.getLast());
        boolean carrierShowsIt = Thread.getAllStackTraces().values().stream().flatMap(Stream::of)
                .anyMatch(frame -> frame.getMethodName().equals("spinBelow"));
        System.out.println("in its carrier's trace " + carrierShowsIt);
        stop.set(true);
        running.join();
    }

    static final ScopedValue<String> NAME = ScopedValue.newInstance();

    static int endless() { return endless() + 1; }

    static String nameAfterOverflow(int depth) {
        if (depth > 0) return nameAfterOverflow(depth - 1);
        Thread.yield();
        try {
            return "no overflow " + endless();
        } catch (StackOverflowError e) {
            return NAME.get();
        }
    }

    /** An overflow makes the library look for the bindings in the frames, and the one that has them is frozen. */
    static void findsBindingsAfterOverflow() throws InterruptedException {
        Action body = () -> System.out.println(ScopedValue.where(NAME, "bound").call(() -> nameAfterOverflow(200)));
        start(Thread.ofVirtual(), body).join();
    }
}

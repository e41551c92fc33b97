// Checks what threads can learn about and do to one another: traces, names, timed parks, scoped values and arenas.
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

public class ThreadServices {
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    static volatile boolean spinning, stop;

    public static void main(String[] args) throws Exception {
        traces();
        crowd();
        parks();
        scopedValues();
        sharedArena();
        deepLocks(0);
    }

    static void spin() { for (spinning = true; !stop; ) { } }

    static void rest() { while (!stop) LockSupport.park(); }

    static List<String> ownFrames(StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(e -> e.getClassName().equals("ThreadServices"))
                .map(StackTraceElement::getMethodName).toList();
    }

    static void traces() throws Exception {
        Thread spinner = Thread.ofPlatform().name("spinner").start(ThreadServices::spin);
        Thread rester = Thread.ofPlatform().name("rester").start(ThreadServices::rest);
        print("counted at once", Thread.activeCount());
        while (!spinning || rester.getState() != Thread.State.WAITING) Thread.sleep(1);
        print("running", ownFrames(spinner.getStackTrace()));
        print("parked", ownFrames(rester.getStackTrace()));
        rester.setName("renamed \u20ac");
        var all = Thread.getAllStackTraces();
        print("all", ownFrames(all.get(spinner)), ownFrames(all.get(rester)), ownFrames(all.get(Thread.currentThread())));
        print("name", rester.getName().length());
        stop = true;
        LockSupport.unpark(rester);
        spinner.join();
        rester.join();
        print("after", Thread.activeCount(), rester.getStackTrace().length);
    }

    // Collections must get past threads that sleep through them, and those must find their objects afterwards.
    static void crowd() throws Exception {
        CountDownLatch gate = new CountDownLatch(1);
        int[] sums = new int[300];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < sums.length; i++) {
            int id = i;
            threads.add(Thread.ofPlatform().stackSize(1).start(() -> {
                int[] own = {id};
                synchronized (own) {
                    try { gate.await(); } catch (InterruptedException e) { throw new AssertionError(e); }
                    sums[id] = Thread.holdsLock(own) ? own[0] : -1;
                }
            }));
        }
        for (int i = 0; i < 3; i++) System.gc();
        gate.countDown();
        for (Thread thread : threads) thread.join();
        print("crowd", Arrays.stream(sums).sum());
    }

    static void parks() throws Exception {
        LockSupport.parkNanos(1000);
        LockSupport.parkUntil(0);
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        List<Runnable> longest = List.of(() -> LockSupport.parkNanos(Long.MAX_VALUE), () -> LockSupport.parkUntil(Long.MAX_VALUE));
        for (Runnable park : longest) {
            Thread thread = Thread.ofPlatform().start(() -> { while (!Thread.interrupted()) park.run(); });
            while (thread.getState() != Thread.State.TIMED_WAITING) Thread.sleep(1);
            thread.interrupt();
            thread.join();
        }
        print("parks", "returned");
    }

    static void rebindForEver(int depth) { ScopedValue.where(USER, "depth " + depth).run(() -> rebindForEver(depth + 1)); }

    static void scopedValues() {
        ScopedValue.where(USER, "outer").run(() -> {
            ScopedValue.where(USER, "inner").run(() -> print("bound", USER.get()));
            try {
                rebindForEver(0);
            } catch (StackOverflowError e) {
                print("after an overflow", USER.get());
            }
        });
        print("unbound", USER.isBound());
    }

    static void sharedArena() throws Exception {
        Arena arena = Arena.ofShared();
        MemorySegment memory = arena.allocate(4 << 20);
        CountDownLatch busy = new CountDownLatch(1);
        Thread user = Thread.ofPlatform().start(() -> {
            try {
                while (true) {
                    memory.fill(memory.get(ValueLayout.JAVA_BYTE, 0));
                    busy.countDown();
                }
            } catch (IllegalStateException e) {
                print("arena", e.getMessage());
            }
        });
        busy.await();
        arena.close();
        user.join();
    }

    static void deepLocks(int depth) {
        Object lock = new Object();
        synchronized (lock) {
            if (depth < 1000) deepLocks(depth + 1);
            if (depth % 500 == 0) print("holds", depth, Thread.holdsLock(lock));
        }
    }

    static void print(String label, Object... values) { System.out.println(label + ": " + Arrays.toString(values)); }
}

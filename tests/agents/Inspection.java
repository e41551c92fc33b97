import java.lang.Thread.State;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The life of threads, classes and objects, and what an agent can ask about them. */
public class Inspection {
    static void classes() throws Exception {
        int[] events = {Agent.CLASS_FILE_LOAD_HOOK, Agent.CLASS_LOAD, Agent.CLASS_PREPARE, Agent.NATIVE_METHOD_BIND};
        Agent.enable(true, events);
        Class<?> type = Class.forName("TracedShape", false, Inspection.class.getClassLoader());
        Agent.note(Agent.describeClass(type));
        Class.forName("TracedShape");
        TracedCode.echo(null);
        Agent.enable(false, events);
        Agent.printTrace("classes");
        for (Class<?> each : List.of(type, TracedOutline.class, int.class, String[][].class)) {
            System.out.println(Agent.describeClass(each));
        }
    }

    static void threads(Thread.Builder builder) throws Exception {
        Object inner = new TracedLock();
        Thread thread = builder.name("traced").unstarted(() -> TracedSleeper.sleepEveryWay(inner));
        System.out.println(Agent.describeThread(thread));
        synchronized (inner) {
            thread.start();
            Agent.await(() -> TracedSleeper.stage == 1 && thread.getState() == State.BLOCKED);
            settle(thread, "for LTracedLock");
            System.out.println(Agent.describeMonitor(inner) + ", " + Agent.describeMonitor(TracedSleeper.class));
        }
        Agent.await(() -> TracedSleeper.stage == 2 && thread.getState() == State.WAITING);
        synchronized (inner) {
            settle(thread, "state 401");
            TracedSleeper.stage = 3;
            inner.notify();
        }
        Agent.await(() -> TracedSleeper.stage == 4 && thread.getState() == State.WAITING);
        settle(thread, "state 657");
        System.out.println(Agent.suspend(true, thread) + " " + Agent.suspend(true, thread));
        TracedSleeper.stage = 5;
        System.out.println(Agent.describeThread(thread));
        LockSupport.unpark(thread);
        System.out.println("ended while suspended: " + thread.join(java.time.Duration.ofMillis(50)));
        System.out.println(Agent.suspend(false, thread));
        thread.join();
        System.out.println(Agent.suspend(false, thread));
    }

    static void settle(Thread thread, String part) {
        Agent.await(() -> Agent.describeThread(thread).contains(part));
        // HotSpot's interpreter is already past a monitorenter when it blocks.
        System.out.println(Agent.describeThread(thread).replace("waitOn@4", "waitOn@3"));
    }

    static void suspendRunning() throws Exception {
        AtomicLong turns = new AtomicLong();
        Thread thread = Thread.ofPlatform().start(() -> {
            while (turns.incrementAndGet() > 0) {}
        });
        Agent.await(() -> turns.get() > 100_000);
        Agent.suspend(true, thread);
        long before = turns.get();
        System.gc();
        System.out.println("turns while suspended: " + (turns.getAndSet(-5) - before));
        Agent.suspend(false, thread);
        thread.join();
    }

    static void suspendQueued() throws Exception {
        Object lock = new Object();
        Runnable enter = () -> {
            synchronized (lock) {}
        };
        Thread first = new Thread(enter), second = new Thread(enter);
        synchronized (lock) {
            for (Thread thread : List.of(first, second)) {
                thread.start();
                Agent.await(() -> thread.getState() == State.BLOCKED);
            }
            Agent.suspend(true, first);
        }
        System.out.println("passed a suspended thread: " + second.join(java.time.Duration.ofSeconds(60)));
        Agent.suspend(false, first);
        first.join();
    }

    static void objects() {
        Agent.enable(true, Agent.OBJECT_FREE, Agent.GC_START, Agent.GC_FINISH);
        TracedShape<String> kept = new TracedShape<>();
        kept.next = new TracedShape<>();
        kept.parts = new Object[] {null, kept};
        Agent.setTag(kept, 1000);
        Agent.setTag(kept.next, 2000);
        Agent.setTag(kept.parts, 3000);
        for (int tag = 1; tag <= 10; tag++) Agent.setTag(new TracedShape<>(), tag);
        System.out.println("instances: " + Agent.countInstances(TracedShape.class));
        Agent.await(() -> Agent.count(Agent.OBJECT_FREE) == 55);
        System.out.println("found: " + (Agent.findTagged(1000) == kept) + " " + Agent.findTagged(1));
        System.out.print(Agent.describeReferences(kept));
        System.out.println("collections: " + (Agent.count(Agent.GC_START) > 0 && Agent.count(Agent.GC_FINISH) > 0));
    }

    static void compiledCode() {
        Agent.enable(true, Agent.COMPILED_METHOD_LOAD);
        if (System.getProperty("java.vm.info").contains("interpreted")) return;
        while (Agent.count(Agent.COMPILED_METHOD_LOAD) == 0) TracedCode.compare(100_000, 1);
    }

    public static void main(String[] args) throws Exception {
        classes();
        Agent.enable(true, Agent.THREAD_START, Agent.THREAD_END, Agent.VIRTUAL_THREAD_START, Agent.VIRTUAL_THREAD_END);
        threads(Thread.ofPlatform());
        threads(Thread.ofVirtual());
        Agent.printTrace("threads");
        suspendRunning();
        suspendQueued();
        objects();
        compiledCode();
        System.out.println(Agent.exercise(new Thread("agent's own"), new Object()));
    }
}

interface TracedOutline {
    int CORNERS = 4;

    double area();
}

class TracedShape<T extends Comparable<T>> implements TracedOutline {
    static final long serial = 3;
    private transient List<T> names;
    TracedShape<T> next;
    protected Object[] parts;

    public double area() {
        double side = 2;
        return side * side;
    }

    native <U> U convert(long from, T to);
}

class TracedSleeper {
    static volatile int stage;

    static synchronized void sleepEveryWay(Object inner) {
        stage = 1;
        waitOn(inner);
        stage = 4;
        while (stage == 4) LockSupport.park();
    }

    static void waitOn(Object inner) {
        synchronized (inner) {
            try {
                stage = 2;
                while (stage == 2) inner.wait();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }
}

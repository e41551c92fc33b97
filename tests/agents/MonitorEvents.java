import java.lang.Thread.State;
import java.util.concurrent.atomic.AtomicBoolean;

/** Each scenario forces one order of events, first with a platform thread and then with a virtual one. */
public class MonitorEvents {
    interface Action {
        void run() throws Exception;
    }

    static final Object lock = new TracedLock();
    static Thread.Builder builder = Thread.ofPlatform();

    static Thread start(Action action) {
        return builder.name("other").start(() -> {
            try {
                action.run();
            } catch (Exception e) {
                Agent.note(e.getClass().getName());
            }
        });
    }

    /** Returns once the action's thread has had this event and has gone to sleep. */
    static Thread startAndAwait(String event, State state, Action action) {
        AtomicBoolean seen = new AtomicBoolean();
        var outer = Agent.hook;
        Agent.hook = (name, object) -> {
            try {
                if (outer != null) outer.accept(name, object);
            } finally {
                if (name.equals(event)) seen.set(true);
            }
        };
        Thread thread = start(action);
        Agent.await(() -> seen.get() && thread.getState() == state);
        // A thread has the state of waiting a little before it lets go.
        if (state == State.WAITING) Agent.await(() -> Agent.describeMonitor(lock).startsWith("null"));
        return thread;
    }

    static void enterTwice() {
        synchronized (lock) {
            synchronized (lock) {
                Agent.note("inside");
            }
        }
    }

    static void waitTwiceInside(long timeout) throws InterruptedException {
        synchronized (lock) {
            synchronized (lock) {
                lock.wait(timeout);
            }
            Agent.note("still held: " + Thread.holdsLock(lock));
        }
    }

    static void contend(Action action) throws Exception {
        Thread thread;
        synchronized (lock) {
            thread = startAndAwait("Enter", State.BLOCKED, action);
        }
        thread.join();
    }

    static void notifyWaiter() throws Exception {
        Thread thread = startAndAwait("Wait", State.WAITING, () -> waitTwiceInside(0));
        synchronized (lock) {
            Agent.note(Agent.describeMonitor(lock));
            lock.notify();
            Agent.note(Agent.describeMonitor(lock));
        }
        thread.join();
    }

    static void scenario(String title, Action action) throws Exception {
        action.run();
        Agent.hook = null;
        Agent.printTrace(title);
    }

    static void forEitherKindOfThread() throws Exception {
        scenario("no contention", () -> start(MonitorEvents::enterTwice).join());
        scenario("contention", () -> contend(MonitorEvents::enterTwice));
        scenario("timeout", () -> start(() -> waitTwiceInside(1)).join());
        scenario("notify", MonitorEvents::notifyWaiter);
        scenario("interrupt", () -> {
            Thread thread = startAndAwait("Wait", State.WAITING, () -> waitTwiceInside(0));
            thread.interrupt();
            thread.join();
        });
        scenario("interrupted before", () -> start(() -> {
            Thread.currentThread().interrupt();
            waitTwiceInside(0);
        }).join());
        scenario("not the owner", () -> start(lock::wait).join());
        scenario("bad timeout", () -> start(() -> waitTwiceInside(-1)).join());
        scenario("collections in callbacks", () -> {
            Agent.hook = (event, object) -> {
                System.gc();
                Agent.note("same object: " + (object == lock));
            };
            contend(() -> waitTwiceInside(1));
        });
    }

    static void forPlatformThreads() throws Exception {
        scenario("callbacks take the monitor", () -> {
            Agent.hook = (event, object) -> {
                Agent.note("held: " + Thread.holdsLock(object));
                if (!event.equals("Enter")) enterTwice();
            };
            contend(() -> waitTwiceInside(1));
            notifyWaiter();
        });
        scenario("contention after a wait", () -> {
            Thread thread = startAndAwait("Wait", State.WAITING, () -> waitTwiceInside(0));
            synchronized (lock) {
                AtomicBoolean contends = new AtomicBoolean();
                Agent.hook = (event, object) -> contends.compareAndSet(false, event.equals("Enter"));
                thread.interrupt();
                Agent.await(() -> contends.get() && thread.getState() == State.BLOCKED);
            }
            thread.join();
        });
        for (int off = Agent.WAIT; off <= Agent.CONTENDED_ENTERED; off++) {
            Agent.enable(false, off);
            Thread thread;
            synchronized (lock) {
                thread = start(() -> waitTwiceInside(1));
                Agent.await(() -> Agent.describeMonitor(lock).contains("entering [ other ]"));
            }
            scenario("without event " + off, thread::join);
            Agent.enable(true, off);
        }
    }

    /** What Godwit alone promises. */
    static void withExceptions() throws Exception {
        for (Thread.Builder each : new Thread.Builder[] {Thread.ofPlatform(), Thread.ofVirtual()}) {
            builder = each;
            expect("Wait", () -> start(() -> waitTwiceInside(0)).join(), "Wait other for 0");
            expect("Waited", () -> start(() -> waitTwiceInside(1)).join(), "Wait other for 1", "Waited other timed out");
            expect("Entered", () -> contend(MonitorEvents::enterTwice), "Enter other", "Entered other");
            expect("none", () -> contend(() -> Agent.enterWhileThrowing(lock, new IllegalStateException())),
                    "Enter other", "Entered other");
            expect("Enter", () -> contend(() -> Agent.enterWhileThrowing(lock, new Error())), "Enter other", "Entered other");
        }
    }

    static void expect(String throwingEvent, Action action, String... events) throws Exception {
        Agent.hook = (event, object) -> {
            if (event.equals(throwingEvent)) throw new IllegalStateException();
        };
        action.run();
        String trace = Agent.takeTrace();
        if (!trace.equals(String.join("\n", events) + "\njava.lang.IllegalStateException\n")) {
            throw new AssertionError(throwingEvent + " gave\n" + trace);
        }
        synchronized (lock) {
            lock.notify(); // The monitor was left free.
        }
    }

    public static void main(String[] args) throws Exception {
        Agent.enable(true, Agent.WAIT, Agent.WAITED, Agent.CONTENDED_ENTER, Agent.CONTENDED_ENTERED);
        if (args.length > 0) {
            withExceptions();
            return;
        }
        forEitherKindOfThread();
        forPlatformThreads();
        builder = Thread.ofVirtual();
        forEitherKindOfThread();
    }
}

class TracedLock {}

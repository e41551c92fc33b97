package events;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;

/**
 * Commits one kind of event flat out, far more of them than any buffer holds, and prints the wall time and the process's
 * CPU time for each. The arguments are the kind, the number of threads, how many events they commit together, and
 * whether to start a recording.
 */
public final class Committing {
    @StackTrace(false)
    static final class Numbers extends Event {
        long order;
        int amount;
    }

    @StackTrace(false)
    static final class Text extends Event {
        long order;
        String customer;
    }

    static final class Traced extends Event {
        long order;
        int amount;
    }

    @Enabled(false)
    static final class Disabled extends Event {
        long order;
    }

    private static final int BATCH = 1000;
    private static final int DEPTH = 32;
    private static final String[] CUSTOMERS = {"Amara Okafor", "Li Wei", "Søren Kierkegaard", "Priya Raman"};

    static volatile long sink;

    public static void main(String[] args) throws InterruptedException {
        Runnable batch = switch (args[0]) {
            case "numbers" -> Committing::numbers;
            case "timed" -> Committing::timed;
            case "text" -> Committing::text;
            case "stack" -> () -> tracedBelow(DEPTH - 5);
            case "disabled" -> Committing::disabled;
            case "absent" -> Committing::absent;
            default -> throw new IllegalArgumentException(args[0]);
        };
        int threads = Integer.parseInt(args[1]);
        long events = Long.parseLong(args[2]);
        try (Recording recording = new Recording()) {
            recording.setMaxSize(250 << 20);
            if (Boolean.parseBoolean(args[3])) recording.start();
            run(batch, threads, events / 2);
            Duration cpu = cpuTime();
            long start = System.nanoTime();
            run(batch, threads, events);
            System.out.println("@figure nanos " + (double) (System.nanoTime() - start) / events);
            System.out.println("@figure cpuNanos " + (double) cpuTime().minus(cpu).toNanos() / events);
        }
    }

    static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    static void run(Runnable batch, int threadCount, long events) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < threadCount; i++) {
            threads.add(Thread.ofPlatform().start(() -> {
                for (long done = 0; done < events / threadCount; done += BATCH) batch.run();
            }));
        }
        for (Thread thread : threads) thread.join();
    }

    static void numbers() {
        for (int i = 0; i < BATCH; i++) {
            Numbers event = new Numbers();
            event.order = i;
            event.amount = i & 63;
            event.commit();
        }
    }

    static void timed() {
        for (int i = 0; i < BATCH; i++) {
            Numbers event = new Numbers();
            event.begin();
            event.order = i;
            event.amount = i & 63;
            event.commit();
        }
    }

    static void text() {
        for (int i = 0; i < BATCH; i++) {
            Text event = new Text();
            event.order = i;
            event.customer = CUSTOMERS[i % CUSTOMERS.length];
            event.commit();
        }
    }

    /** Below these calls lie Thread.run, two lambdas and their hidden frames. */
    static void tracedBelow(int calls) {
        if (calls > 0) {
            tracedBelow(calls - 1);
            return;
        }
        for (int i = 0; i < BATCH; i++) {
            Traced event = new Traced();
            event.order = i;
            event.amount = i & 63;
            event.commit();
        }
    }

    static void disabled() {
        long x = sink;
        for (int i = 0; i < BATCH; i++) {
            Disabled event = new Disabled();
            event.begin();
            x = x * 31 + i;
            event.order = x;
            event.commit();
        }
        sink = x;
    }

    /** The loop above, without its event. */
    static void absent() {
        long x = sink;
        for (int i = 0; i < BATCH; i++) x = x * 31 + i;
        sink = x;
    }
}

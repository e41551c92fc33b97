import java.lang.reflect.Field;
import java.util.List;

/** Events from running code. Each part runs its code until it is compiled, before and after turning the event on. */
public class CodeEvents {
    static final int HOT = 3000;
    static int tracedRuns = HOT / 2;

    /** Prints the trace of one run, having checked that many runs give the same. */
    static void trace(String title, Runnable code, int... events) {
        for (int i = 0; i < HOT; i++) code.run();
        Agent.enable(true, events);
        code.run();
        String first = Agent.takeTrace();
        for (int i = 0; i < tracedRuns; i++) {
            code.run();
            String later = Agent.takeTrace();
            if (!later.equals(first)) throw new AssertionError(first + "became\n" + later);
        }
        Agent.enable(false, events);
        code.run();
        System.out.print("-- " + title + "\n" + first + Agent.takeTrace());
    }

    static void watchAll(boolean on) {
        for (Field field : TracedCode.class.getDeclaredFields()) {
            if (Agent.watch(on, TracedCode.class, field) != 0) throw new AssertionError(field);
        }
    }

    static void debug() throws Exception {
        tracedRuns = 20;
        trace("steps", () -> TracedCode.compare(2, 1.5), Agent.SINGLE_STEP);
        System.out.println(Agent.breakAt(true, TracedCode.class, "leaf", 0));
        System.out.println(Agent.breakAt(true, TracedCode.class, "leaf", 0));
        System.out.println(Agent.breakAt(true, TracedCode.class, "leaf", 1000));
        Agent.hook = (event, object) -> {
            int depth = Agent.depthOf(null, "leaf");
            Agent.note(Agent.describeLocals(null, depth));
            Agent.note(Agent.describeLocals(null, depth + 1));
            Agent.note(Agent.setInt(depth, 0, 40) + " " + Agent.setInt(depth, 1, 0) + " " + Agent.setInt(depth, 9, 0));
            Agent.note(Agent.setObject(depth, 1, "changed") + " " + Agent.setObject(depth, 1, 5));
        };
        trace("breakpoint", () -> new TracedCode().variables(7L), Agent.BREAKPOINT);
        Agent.enable(true, Agent.BREAKPOINT);
        Agent.note(new TracedCode().variables(7L));
        Agent.hook = (event, object) -> Agent.enable(true, Agent.SINGLE_STEP, Thread.currentThread());
        new TracedCode().variables(7L);
        Agent.enable(false, Agent.SINGLE_STEP, Thread.currentThread());
        Agent.printTrace("steps from a breakpoint into its caller");

        Thread spinner = Thread.ofPlatform().start(TracedCode::spin);
        Agent.await(() -> TracedCode.total > 1_000_000);
        Agent.suspend(true, spinner);
        System.out.println(Agent.describeLocals(spinner, Agent.depthOf(spinner, "spin")));
        Agent.stop(spinner, new IllegalStateException("stopped"));
        Agent.suspend(false, spinner);
        spinner.join();
    }

    static void addCapabilitiesToCompiledCode() {
        for (int i = 0; i < HOT; i++) {
            TracedCode.results();
            TracedCode.unwinding();
            new TracedCode().fields();
        }
        System.out.println(Agent.addCodeCapabilities());
    }

    public static void main(String[] args) throws Exception {
        boolean isLate = List.of(args).contains("late");
        if (isLate) addCapabilitiesToCompiledCode();
        int[] methods = {Agent.METHOD_ENTRY, Agent.METHOD_EXIT};
        trace("results", TracedCode::results, methods);
        trace("unwinding", TracedCode::unwinding, methods);
        trace("exceptions", TracedCode::unwinding, Agent.EXCEPTION, Agent.EXCEPTION_CATCH);
        watchAll(true);
        trace("fields", () -> new TracedCode().fields(), Agent.FIELD_ACCESS, Agent.FIELD_MODIFICATION);
        watchAll(false);
        if (isLate) return;

        Agent.enable(true, Agent.FRAME_POP);
        TracedCode.recurse(3);
        Agent.printTrace("frame pops");
        TracedCode.enableInside();
        Agent.enable(false, Agent.METHOD_EXIT);
        Agent.printTrace("exit of a running frame");

        for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
            builder.start(() -> {
                Agent.enable(true, Agent.METHOD_ENTRY, Thread.currentThread());
                TracedCode.leaf(1, "");
                Thread.yield();
                TracedCode.half(1);
            }).join();
            TracedCode.results();
            Agent.printTrace("one thread");
        }
        if (args.length > 0) debug();
    }
}

class TracedCode {
    static volatile long total;
    double ratio;
    byte small;
    Object[] link;

    static native Object echo(Object value);
    static native void raise(Throwable error);

    static String leaf(int number, String text) { return text.concat(String.valueOf(number)); }
    static float half(int number) { return number / 2f; }
    static synchronized long twice(long number) { return 2 * number; }
    static boolean compare(long count, double limit) {
        for (long i = 0; i < count; i++) limit *= 2;
        return limit > 5 ? count > 1 : count < 0;
    }

    static void results() {
        leaf(1, "a");
        half(3);
        twice(1L << 40);
        compare(2, 1.5);
        echo("native");
    }

    static synchronized int divide(int by) { return 1 / by; }

    static void passOn() {
        try {
            divide(0);
        } finally {
            half(0);
        }
    }

    static void unwinding() {
        try {
            passOn();
        } catch (IllegalStateException | ArithmeticException e) {
            try {
                raise(e);
            } catch (RuntimeException again) {
                half(1);
            }
        }
    }

    void fields() {
        total = 5;
        ratio = total / 2.0;
        small = (byte) -ratio;
        link = link == null ? new Object[0] : null;
    }

    static void recurse(int depth) {
        if (depth % 2 == 1) Agent.note(Agent.notifyFramePop(1) + " " + Agent.notifyFramePop(1));
        if (depth == 0) throw new IllegalStateException();
        try {
            recurse(depth - 1);
        } catch (IllegalStateException e) {
            if (depth == 1) throw e;
        }
    }

    static int enableInside() {
        Agent.enable(true, Agent.METHOD_EXIT);
        return 3;
    }

    String variables(long wide) {
        List<String> neverRead = null;
        double scaled = wide * 1.5;
        TracedLock local = new TracedLock();
        return leaf((int) scaled, "text");
    }

    static void spin() {
        String kept = "kept";
        try {
            while (true) total++;
        } catch (IllegalStateException e) {
            System.out.println(e);
        }
    }
}

// Freezes and thaws frames through jdk.internal.vm.Continuation, with no scheduler in between.
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

public class Continuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer");
    static final ContinuationScope INNER = new ContinuationScope("inner");

    public static void main(String[] args) throws Exception {
        if (args.length > 0) overflows();
        keepsValues();
        movesBetweenThreads();
        throwsThroughFrozenFrames();
        nests();
        pins();
        invalidatesFrozenCode();
        releasesReferences();
    }

    static void pause() { Continuation.yield(OUTER); }

    static int finish(Continuation continuation) {
        int runs = 0;
        for (; !continuation.isDone(); runs++) continuation.run();
        return runs;
    }

    record Pair(long left, String right) { }

    /** Goes up and down at random, so that every mix of frozen and running frames comes about. */
    static long wander(Random random, int depth, long whole, double fraction, Pair given) {
        Pair own = new Pair(whole, given.right());  // A compiler need not allocate this one.
        float small = (float) fraction;
        long sum = 0;
        if (random.nextInt(9) == 0) pause();
        for (int calls = depth % 40 == 1 ? 2 : 1; depth > 0 && calls > 0; calls--) {
            sum += wander(random, depth - 1, whole * 31 + calls, fraction + 0.25, new Pair(sum, "d" + depth % 7));
            if (random.nextInt(30) == 0) pause();
        }
        return sum * 7 + own.left() + own.right().hashCode() + given.left() + (long) (small * fraction);
    }

    static void keepsValues() {
        long[] results = new long[12];
        List<Continuation> running = new ArrayList<>();
        for (int i = 0; i < results.length; i++) {
            int id = i;
            Runnable body = () -> results[id] = wander(new Random(id), 200, id, id, new Pair(id, ""));
            running.add(new Continuation(OUTER, body));
        }
        int rounds = 0;
        for (; !running.isEmpty(); rounds++) {
            running.forEach(Continuation::run);
            running.removeIf(Continuation::isDone);
            if (rounds % 100 == 0) System.gc();
        }
        System.out.println("values " + rounds + " " + Arrays.hashCode(results));
    }

    static void movesBetweenThreads() throws InterruptedException {
        Continuation counter = new Continuation(OUTER, () -> {
            long sum = 0;
            for (int i = 1; i <= 200_000; i++) {
                sum += i;
                if (i % 40_000 == 0) pause();
            }
            System.out.println("moved " + sum);
        });
        while (!counter.isDone()) Thread.ofPlatform().start(counter::run).join();
        try {
            counter.run();
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }

    static int cleanups;

    static void failAtBottom(int depth) {
        try {
            if (depth > 0) failAtBottom(depth - 1);
            pause();
            throw new ArithmeticException("bottom");
        } finally {
            if (depth % 100 == 0) pause();
            cleanups++;
        }
    }

    static void throwsThroughFrozenFrames() {
        Continuation failing = new Continuation(OUTER, () -> failAtBottom(500));
        try {
            finish(failing);
        } catch (ArithmeticException e) {
            System.out.println("thrown " + cleanups + " " + failing.isDone() + " " + own(e.getStackTrace()).size());
        }
    }

    static List<String> own(StackTraceElement[] trace) {
        return Stream.of(trace).filter(frame -> frame.getClassName().equals("Continuations"))
                .map(frame -> frame.getMethodName().replaceAll("\\$.*", "")).toList();
    }

    static List<String> own(StackWalker walker) {
        return own(walker.<StackTraceElement[]>walk(
                frames -> frames.map(StackWalker.StackFrame::toStackTraceElement).toArray(StackTraceElement[]::new)));
    }

    static void innermost() {
        Continuation.yield(INNER);
        pause();
        System.out.println("inside " + own(StackWalker.getInstance()));
    }

    static void middle() { System.out.println("inner runs " + finish(new Continuation(INNER, () -> innermost()))); }

    static void nests() {
        Continuation outer = new Continuation(OUTER, () -> middle());
        System.out.println("unstarted " + own(outer.getStackTrace()));
        outer.run();
        System.gc();
        System.out.println("frozen " + own(outer.getStackTrace()));
        System.out.println("frozen inner " + own(outer.stackWalker(Set.of(), INNER)));
        System.out.println("outer runs " + finish(outer));
    }

    static void tryToPause(String where) {
        try {
            System.out.println(where + " " + Continuation.yield(OUTER));
        } catch (IllegalStateException e) {
            System.out.println(where + " " + e.getMessage());
        }
    }

    static class Initialiser {
        static { tryToPause("initialiser"); }
    }

    static void pins() {
        System.out.println("pinned runs " + finish(new Continuation(OUTER, () -> {
            Continuation.pin();
            System.out.println(Continuation.isPinned(OUTER));
            tryToPause("critical");
            finish(new Continuation(INNER, () -> tryToPause("around")));
            Continuation.unpin();
            new Initialiser();
            tryToPause("free");
            try {
                Continuation.unpin();
            } catch (IllegalStateException e) {
                System.out.println("not pinned");
            }
        })));
        tryToPause("outside");
    }

    static class Base {
        int step(int value) { return value + 1; }
    }

    static class Late extends Base {
        @Override
        int step(int value) { return value - 1000; }
    }

    static Base stepper = new Base();

    static int stepAround(int depth, IntUnaryOperator bottom) {
        int below = depth == 0 ? bottom.applyAsInt(0) : stepAround(depth - 1, bottom);
        return stepper.step(below);
    }

    /** The frames are compiled while `step` has one implementation, and resumed when it has two. */
    static void invalidatesFrozenCode() throws Exception {
        Continuation hot = new Continuation(OUTER, () -> {
            int last = 0;
            for (int i = 0; i < 300; i++) last = stepAround(150, value -> Continuation.yield(OUTER) ? value : -1);
            System.out.println("invalidated " + last);
        });
        for (int i = 0; i < 300; i++) hot.run();
        stepper = (Base) Class.forName("Continuations$Late").getDeclaredConstructor().newInstance();
        for (int i = 0; i < 3; i++) System.gc();
        finish(hot);
    }

    static int endless(int depth) {
        if (depth % 20 == 0) pause();
        return endless(depth + 1) + 1;
    }

    static void overflows() {
        try {
            finish(new Continuation(OUTER, () -> endless(0)));
        } catch (StackOverflowError e) {
            System.out.println("overflowed");
        }
    }

    static WeakReference<Object> watched;

    static int holdWhilePaused() {
        int[] held = {42};
        watched = new WeakReference<>(held);
        pause();
        return watched.refersTo(held) ? held[0] : -1;
    }

    static boolean isCollected() {
        System.gc();
        return watched.refersTo(null);
    }

    static void releasesReferences() {
        Continuation holder = new Continuation(OUTER, () -> {
            System.out.println("held " + holdWhilePaused());
            pause();
        });
        holder.run();
        System.out.println("while frozen " + isCollected());
        holder.run();
        System.out.println("after its frame " + isCollected());
        new Continuation(OUTER, Continuations::holdWhilePaused).run();
        System.out.println("abandoned " + isCollected());
    }
}

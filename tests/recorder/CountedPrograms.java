import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import jdk.jfr.Recording;

/** What CounterTests runs on Godwit: programs whose numbers of calls are known. The argument names one. */
public class CountedPrograms {
    static final int THREADS = 4, ROUNDS = 30_000;

    public static void main(String[] args) throws Exception {
        CountedPrograms.class.getDeclaredMethod(args[0]).invoke(null);
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Watched { }

    static int leaf(int value) { return value + 1; }

    int overridable(int value) { return leaf(value); }

    final synchronized int locked(int value) { return leaf(value); }

    /** Each of its exits is first taken when compiled code has put off some counts. */
    static int leavesLate(int[] cells, int round) {
        int value = leaf(round);
        if (round == ROUNDS - 9) value = leaf(value);
        return leaf(cells[round % 5000 == 4999 ? -1 : 0] + value);
    }

    static int loops(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += i;
        do sum++; while (--count > 0);
        return sum;
    }

    static void work() {
        CountedPrograms object = new CountedPrograms();
        for (int round = 0; round < ROUNDS; round++) {
            object.locked(object.overridable(round));
            try {
                leavesLate(new int[1], round);
            } catch (ArrayIndexOutOfBoundsException e) {
                Thread.yield();
            }
            loops(3);
            Math.rint(Math.cos(round));  // An intrinsic and a routine, with no use for the result.
            Runtime.getRuntime().totalMemory();
            java.util.Arrays.fill(new double[1], 1);  // A routine that has bytecode too.
            java.util.Comparator.<String>naturalOrder();  // In the start-up image.
        }
    }

    static void counted() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            threads.add((i % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).start(CountedPrograms::work));
            if (i == 1) threads.getLast().join();
        }
        for (Thread thread : threads) thread.join();
    }

    static void waits() throws IOException {
        for (int i = 0; i < 1_000_000; i++) leaf(i);
        System.out.println("ready");
        System.in.read();
    }

    public static class Plugin implements IntUnaryOperator {
        @Override
        public int applyAsInt(int value) { return Long.numberOfTrailingZeros(value); }
    }

    static WeakReference<?> usePlugin() throws Exception {
        URL classes = CountedPrograms.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            var plugin = (IntUnaryOperator) loader.loadClass("CountedPrograms$Plugin").getConstructor().newInstance();
            for (int i = 0; i < ROUNDS; i++) plugin.applyAsInt(leaf(i));
            return new WeakReference<>(loader);
        }
    }

    static void unloads() throws Exception {
        for (int i = 0; i < 3; i++) {
            for (WeakReference<?> loader = usePlugin(); !loader.refersTo(null); ) System.gc();
            System.gc();
        }
    }

    static void fail() { throw new IllegalStateException(); }

    static void passesOn() { fail(); }

    static void catchesOwn() {
        try {
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            leaf(0);
        }
    }

    @Watched
    static void sleeps(int millis) throws InterruptedException { Thread.sleep(millis); }

    @Watched
    static void neverCalled() { }

    static void timed() throws InterruptedException {
        for (int i = 0; i < 3000; i++) {
            catchesOwn();
            try {
                passesOn();
            } catch (IllegalStateException e) {
                leaf(0);
            }
        }
        for (int millis : new int[] {30, 0, 10}) sleeps(millis);
    }

    static void callLeaf(int times) {
        for (int i = 0; i < times; i++) leaf(i);
    }

    /** The method is compiled, and inlined, before each recording. */
    static void timedTwice() throws IOException {
        for (int number = 1; number <= 2; number++) {
            callLeaf(100_000);
            try (Recording recording = new Recording()) {
                recording.enable("jdk.MethodTiming").with("filter", "CountedPrograms::leaf").with("period", "endChunk");
                recording.start();
                callLeaf(number * 50_000);
                recording.stop();
                recording.dump(Path.of(number + ".jfr"));
            }
        }
    }
}

import java.util.ArrayList;
import java.util.List;

/** The programs that RecorderTests records. The first argument chooses one. */
public class Workloads {
    static final String ODD_NAME = "wärme 🐦";

    static volatile long sink;

    static final class Gate {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "hello" -> System.out.println("hello");
            case "spin" -> {
                for (long end = after(1000); System.nanoTime() < end; ) sink += spin();
                System.out.println(spinLine());
            }
            case "call" -> {
                for (long end = after(1500); System.nanoTime() < end; ) sink += call(new Object());
            }
            case "deflate" -> deflate();
            case "recurse" -> recurse(Integer.parseInt(args[1]));
            case "contend" -> contend();
            case "collect" -> collect();
            case "exhaust" -> exhaust();
            case "crowd" -> crowd(Integer.parseInt(args[1]));
            case "count" -> count(Integer.parseInt(args[1]));
            case "wait" -> System.in.read();
            case "serve" -> {
                System.out.println("ready");
                while (System.in.available() == 0) sink += spin();
            }
            case "halt" -> Runtime.getRuntime().halt(3);
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    static long after(int millis) {
        return System.nanoTime() + millis * 1_000_000L;
    }

    static long spin() {
        long x = sink;
        for (int i = 0; i < 200_000; i++) x = x * 6364136223846793005L + (x >>> 29) + i;
        return x;
    }

    /** The line of the loop above. */
    static int spinLine() {
        return new Throwable().getStackTrace()[0].getLineNumber() - 6;
    }

    static void recurse(int depth) {
        if (depth > 1) {
            recurse(depth - 1);
        } else {
            for (long end = after(500); System.nanoTime() < end; ) sink += spin();
        }
    }

    /** Much of its time goes to prologues, and to the stubs that lead to C++. */
    static int call(Object fresh) {
        return System.identityHashCode(fresh) + (int) Math.sin(sink);
    }

    static void deflate() {
        byte[] noise = new byte[1 << 18], packed = new byte[1 << 19];
        new java.util.Random(1).nextBytes(noise);
        for (long end = after(1500); System.nanoTime() < end; ) {
            try (var deflater = new java.util.zip.Deflater()) {
                deflater.setInput(noise);
                deflater.finish();
                sink += deflater.deflate(packed);
            }
        }
    }

    static void contend() throws InterruptedException {
        Gate gate = new Gate();
        Thread waiter = new Thread(() -> enter(gate), ODD_NAME);
        synchronized (gate) {
            waiter.start();
            while (waiter.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            Thread.sleep(50);
        }
        waiter.join();
        System.out.println(waiter.threadId());
    }

    static void enter(Gate gate) {
        synchronized (gate) {
            sink++;
        }
    }

    static void collect() {
        byte[][] recent = new byte[64][];
        for (int i = 0; i < 100_000; i++) recent[i % recent.length] = new byte[4000];
        System.gc();
    }

    static void exhaust() {
        List<byte[]> all = new ArrayList<>();
        while (true) all.add(new byte[10_000]);
    }

    /** That many threads, all running at once. */
    static void crowd(int size) throws InterruptedException {
        long end = after(2000);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            threads.add(Thread.ofPlatform().name("crowd-" + i).start(() -> {
                while (System.nanoTime() < end) sink += spin();
            }));
        }
        for (Thread thread : threads) thread.join();
    }

    /** Threads named by their numbers, one after another, each of which leaves a jdk.ThreadStart. */
    static void count(int limit) throws InterruptedException {
        for (int i = 0; i < limit; i++) {
            Thread.ofPlatform().name(Integer.toString(i)).start(() -> sink += spin()).join();
        }
        System.out.println("counted");
    }
}

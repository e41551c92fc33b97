import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Programs that cause particular events. The first argument names a method. */
public class Sources {
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        if (args.length == 1) {
            Sources.class.getDeclaredMethod(args[0]).invoke(null);
        } else {
            Sources.class.getDeclaredMethod(args[0], int.class).invoke(null, Integer.parseInt(args[1]));
        }
    }

    static void everything() throws Exception {
        try (var out = new FileOutputStream("data"); var in = new FileInputStream("data")) {
            out.write(new byte[100]);
            out.getChannel().force(true);
            in.read(new byte[200]);
        }
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var client = new Socket(server.getInetAddress(), server.getLocalPort()); var peer = server.accept()) {
            client.getOutputStream().write(new byte[30]);
            peer.getInputStream().readNBytes(30);
        }
        Thread.sleep(3);
        LockSupport.parkNanos(new Workloads.Gate(), 2_000_000);
        Workloads.Gate gate = new Workloads.Gate();
        synchronized (gate) {
            gate.wait(4);
            Thread.ofPlatform().start(() -> {
                synchronized (gate) {
                    gate.notify();
                }
            });
            gate.wait();
        }
        Workloads.contend();
        Thread.ofVirtual().name("pinned").start(Pinning::touch).join();
        sink = new IllegalStateException("an exception");
        sink = new AssertionError("an error");
        for (int i = 0; i < 100_000; i++) sink = pick(i);
        dropClass();
        Workloads.collect();
        System.gc();
    }

    static final class Pinning {
        static {
            LockSupport.parkNanos(1_000_000);
        }

        static void touch() {}
    }

    static Object pick(int i) {
        return i == 99_999 ? "rare" : "usual";
    }

    static void throwMany(int count) {
        for (int i = 0; i < count; i++) sink = new IllegalStateException(Integer.toString(i));
    }

    /** Its copies come and go. */
    public static final class Visitor implements Runnable {
        @Override
        public void run() {
            long x = 1;
            for (int i = 0; i < 20_000; i++) x = x * 31 + i;
            if (new UnsupportedOperationException("visitor").getMessage().length() == x) throw new AssertionError();
        }
    }

    static void dropClass() throws Exception {
        byte[] bytes;
        try (InputStream in = Sources.class.getResourceAsStream("Sources$Visitor.class")) {
            bytes = in.readAllBytes();
        }
        Class<?> loaded = new ClassLoader("passing", null) {
            Class<?> define() {
                return defineClass(null, bytes, 0, bytes.length);
            }
        }.define();
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        for (Class<?> type : List.of(loaded, hidden)) ((Runnable) type.getConstructor().newInstance()).run();
    }

    static void churnClasses(int rounds) throws Exception {
        inThreads(3, () -> {
            for (int i = 0; i < rounds; i++) {
                dropClass();
                if (i % 40 == 0) System.gc();
            }
        });
        System.gc();
    }

    /** Prints the bean's totals: first as they are while classes come and go, and last when they are at rest. */
    static void countClasses() throws Exception {
        ClassLoadingMXBean bean = ManagementFactory.getClassLoadingMXBean();
        Runnable print = () -> {
            synchronized (bean) {
                Instant before = Instant.now();
                long loaded = bean.getTotalLoadedClassCount();
                long unloaded = bean.getUnloadedClassCount();
                System.out.println(before + " " + loaded + " " + unloaded + " " + Instant.now());
            }
        };
        inThreads(3, () -> {
            for (int i = 0; i < 100; i++) {
                dropClass();
                if (i % 25 == 0) System.gc();
                print.run();
            }
        });
        System.gc();
        System.gc();
        // Whatever ending the process takes is loaded before the last reading.
        Class.forName("java.lang.Shutdown");
        Runtime runtime = Runtime.getRuntime();
        print.run();
        print.run();
        runtime.halt(0);
    }

    /** An agent that is slow to start. */
    public static void premain(String arguments) {
        long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() + 200_000_000;
        while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < end) Workloads.sink += Workloads.spin();
    }

    /** Each uses much less CPU time than the period of the samples. */
    static void shortLives() throws Exception {
        ThreadGroup group = new ThreadGroup(new ThreadGroup("outer"), "inner");
        for (int i = 0; i < 150; i++) {
            Thread.ofPlatform().group(group).name("brief").start(() -> {
                for (int round = 0; round < 10; round++) Workloads.sink += Workloads.spin();
            }).join();
        }
    }

    static void parkBriefly() {
        for (int i = 0; i < 1000; i++) LockSupport.parkNanos(1);
        throwMany(20_000);
    }

    /** Several threads, which together commit faster than the writer can follow. */
    static void throwFlatOut() throws Exception {
        inThreads(6, () -> {
            String message = "x".repeat(20_000);
            for (int i = 0; i < 1000; i++) sink = new IllegalStateException(message);
        });
    }

    interface Work {
        void run() throws Exception;
    }

    static void inThreads(int count, Work work) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            threads.add(Thread.ofPlatform().name("worker-" + i).start(() -> {
                try {
                    work.run();
                } catch (Exception e) {
                    throw new AssertionError(e);
                }
            }));
        }
        for (Thread thread : threads) thread.join();
    }

    record Link(Link next, byte[] load) {}

    /** Each is named for its id, allocates, and reads old objects that the collector is moving. */
    static void virtualThreadsInATightHeap() throws Exception {
        Link[] shared = new Link[4000];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            int first = i * 7;
            Thread thread = Thread.ofVirtual().unstarted(() -> {
                for (int step = 0; step < 60; step++) {
                    int place = (first + step * 131) % shared.length;
                    Link old = shared[(place * 17) % shared.length];
                    shared[place] = new Link(old == null ? null : new Link(null, old.load), new byte[1500]);
                    if (step % 20 == 0) Thread.yield();
                }
                if (first % 50 == 0) sink = new byte[3 << 20];
            });
            thread.setName("v" + thread.threadId());
            threads.add(thread);
        }
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
    }

    static long heavy(long x) {
        x = x / 3 + x / 5 + (x ^ 0x5555_5555_5555L) / (x | 7);
        x = (x + 0x7777_7777_7777_77L) / (x & 1023 | 3) + x / (x & 255 | 5) + 0x3333_3333_3333L / (x & 63 | 9);
        return x + 0x1234_5678_9ABC_DEFL;
    }

    static long light(long x) {
        return x ^ 1;
    }

    /** Both callees are inlined, and neither has a poll. */
    static void inlined() {
        for (long end = Workloads.after(1500); System.nanoTime() < end; ) {
            long x = end;
            for (int i = 0; i < 100_000; i++) x = light(heavy(x));
            Workloads.sink = x;
        }
    }

    /** Prints the CPU time that the process's workers took, in clock ticks of 10 ms. */
    static void burn() throws Exception {
        byte[] from = new byte[1 << 20];
        inThreads(8, () -> {
            byte[] to = new byte[from.length];
            while (ownTicks() < 20) {
                Workloads.sink += Workloads.spin();
                for (int i = 0; i < 10; i++) System.arraycopy(from, 0, to, 0, from.length);
            }
            System.out.println(ownTicks());
        });
    }

    static long ownTicks() throws Exception {
        try (var in = new FileInputStream("/proc/thread-self/stat")) {
            String[] columns = new String(in.readAllBytes()).split(" ");
            return Long.parseLong(columns[13]) + Long.parseLong(columns[14]);
        }
    }

    static void spinVirtually() throws Exception {
        Thread.ofVirtual().name("spinner").start(() -> Workloads.recurse(1)).join();
    }

    static void crash() throws Exception {
        sink = new IllegalStateException("last words");
        var field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        field.getType().getMethod("putLong", long.class, long.class).invoke(field.get(null), 8L, 0L);
    }
}

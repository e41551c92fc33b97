import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.zip.Deflater;
import jdk.jfr.Event;
import jdk.jfr.Recording;

/**
 * Makes and drops, again and again, everything for which the VM takes native memory. It fails if the process is larger
 * in the last quarter of the rounds than in the second. The heap must be small, so that it is full in the first.
 *
 * <p>Arguments: the least number of seconds, and perhaps the names of the chores to do.
 */
public class Steady {
    static final int LEAST_ROUNDS = 1000; // The first few hundred still load and compile the library.
    static final long TOLERATED_KIB = 4096;

    public static class Plugin implements IntUnaryOperator {
        @Override public int applyAsInt(int value) {
            IntUnaryOperator length = number -> (number + "/" + value).length();
            return length.applyAsInt(value);
        }
    }

    static class Note extends Event {
        String text;
        Class<?> type;
    }

    static long serial;

    static void note(Class<?> type) {
        Note note = new Note();
        note.text = "a text that differs each time: " + serial++;
        note.type = type;
        note.commit();
    }

    static void warm(Class<?> plugin) throws ReflectiveOperationException {
        IntUnaryOperator operator = (IntUnaryOperator) plugin.getConstructor().newInstance();
        for (int i = 0; i < 3000; i++) operator.applyAsInt(i);
        note(plugin);
    }

    static void inThreads(Thread.Builder builder, int count) throws InterruptedException {
        Object lock = new Object();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            threads.add(builder.name("worker " + serial++).start(() -> {
                synchronized (lock) {
                    note(Thread.class);
                    try {
                        lock.wait(1);
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                }
            }));
        }
        for (Thread thread : threads) thread.join();
    }

    static byte[] pluginBytes() throws IOException {
        try (var in = Steady.class.getResourceAsStream("Steady$Plugin.class")) {
            return in.readAllBytes();
        }
    }

    enum Chore {
        LOADERS(20, () -> new ClassLoader(null) {
            void load(byte[] bytes) throws ReflectiveOperationException {
                warm(defineClass(null, bytes, 0, bytes.length));
                Proxy.newProxyInstance(this, new Class<?>[] {Runnable.class}, (proxy, method, values) -> 0).hashCode();
            }
        }.load(pluginBytes())),
        HIDDEN_CLASSES(20, () -> note(MethodHandles.lookup().defineHiddenClass(pluginBytes(), true).lookupClass())),
        HANDLES(20, () -> {
            var sum = MethodHandles.lookup().findStatic(Long.class, "sum",
                    MethodType.methodType(long.class, long.class, long.class));
            var bound = MethodHandles.insertArguments(sum, 0, serial++);
            for (long i = 0; i < 300; i++) bound.invoke(i);
        }),
        THREADS(1, () -> inThreads(Thread.ofPlatform(), 30)),
        VIRTUAL_THREADS(1, () -> inThreads(Thread.ofVirtual(), 500)),
        STRINGS(5000, () -> ("interned " + serial++).intern()),
        TRACES(300, () -> new Error().getStackTrace()),
        NATIVE_OBJECTS(20, () -> {
            ByteBuffer.allocateDirect(4096);
            try (Deflater deflater = new Deflater()) {
                deflater.deflate(new byte[64]);
            }
        }),
        MONITORING(3, () -> ManagementFactory.getThreadMXBean().dumpAllThreads(true, true)),
        RECORDINGS(1, () -> {
            Path file = Files.createTempFile("steady", ".jfr");
            try (Recording recording = new Recording()) {
                recording.enable("jdk.OldObjectSample").withStackTrace().with("cutoff", "infinity");
                recording.enable("jdk.ThreadPark").withThreshold(Duration.ZERO);
                recording.start();
                note(Recording.class);
                recording.dump(file);
            } finally {
                Files.delete(file);
            }
        });

        interface Work { void run() throws Throwable; }

        final int times;
        final Work work;

        Chore(int times, Work work) {
            this.times = times;
            this.work = work;
        }
    }

    static long median(List<Long> sizes, int quarter) {
        List<Long> part = sizes.subList(sizes.size() * quarter / 4, sizes.size() * (quarter + 1) / 4);
        return part.stream().sorted().toList().get(part.size() / 2);
    }

    public static void main(String[] arguments) throws Throwable {
        long end = System.nanoTime() + Long.parseLong(arguments[0]) * 1_000_000_000;
        List<Chore> chores = List.of(arguments).stream().skip(1).map(Chore::valueOf).toList();
        List<Long> sizes = new ArrayList<>();
        while (sizes.size() < LEAST_ROUNDS || System.nanoTime() < end) {
            for (Chore chore : chores.isEmpty() ? List.of(Chore.values()) : chores) {
                for (int i = 0; i < chore.times; i++) chore.work.run();
            }
            System.gc();
            sizes.add(Footprint.anonymous());
        }
        System.out.printf("%d rounds; the median KiB of anonymous memory in each quarter: %d, %d, %d, %d%n", sizes.size(),
                median(sizes, 0), median(sizes, 1), median(sizes, 2), median(sizes, 3));
        System.exit(median(sizes, 3) - median(sizes, 1) > TOLERATED_KIB ? 1 : 0);
    }
}

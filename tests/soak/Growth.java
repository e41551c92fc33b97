import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntSupplier;
import jdk.jfr.Event;
import jdk.jfr.Recording;

/**
 * Does each kind of work at a usual size and at ten times that, each in a new VM like this one. It fails if user time or
 * peak memory grows by more than twice what the work does. The kernel's time may grow by four times that of the work,
 * since a thread costs it more when there are many.
 *
 * <p>Arguments: perhaps the names of the kinds.
 */
public class Growth {
    static final int FACTOR = 10;
    /** A cost below these is mostly noise, and counts as these. */
    static final long LEAST_MILLIS = 20, LEAST_KIB = 4096;

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static byte[] supplierNamed(String name) {
        return ClassFile.of().build(ClassDesc.of(name), type -> type
                .withInterfaceSymbols(ClassDesc.of(IntSupplier.class.getName()))
                .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC,
                        code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("getAsInt", MethodTypeDesc.of(CD_int), ClassFile.ACC_PUBLIC,
                        code -> code.iconst_1().ireturn()));
    }

    interface Definer { Class<?> define(byte[] bytes) throws Exception; }

    /** Each class is used, and then all are dropped together. */
    static void useClasses(int count, int calls, Definer definer) throws Exception {
        List<IntSupplier> suppliers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            suppliers.add((IntSupplier) definer.define(supplierNamed("Supplier" + i)).getConstructor().newInstance());
            for (int call = 0; call < calls; call++) suppliers.getLast().getAsInt();
        }
        System.gc();
        suppliers.clear();
    }

    interface Action { void run() throws Exception; }

    static Runnable unchecked(Action action) {
        return () -> {
            try {
                action.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        };
    }

    /** All wait on one monitor, during a collection. */
    static void waitTogether(Thread.Builder builder, int count) throws InterruptedException {
        CountDownLatch waiting = new CountDownLatch(count);
        boolean[] released = {false};
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            threads.add(builder.start(unchecked(() -> {
                synchronized (released) {
                    waiting.countDown();
                    while (!released[0]) released.wait();
                }
            })));
        }
        waiting.await();
        System.gc();
        synchronized (released) {
            released[0] = true;
            released.notifyAll();
        }
        for (Thread thread : threads) thread.join();
    }

    static int unwound;

    static void descend(int depth) {
        if (depth == 0) {
            System.gc();
            StackWalker.getInstance().walk(frames -> frames.count());
            throw new IllegalStateException();
        }
        try {
            descend(depth - 1);
        } finally {
            unwound++;
        }
    }

    static void descendLocking(int depth) {
        synchronized (new Object()) {
            if (depth == 0) System.gc();
            else descendLocking(depth - 1);
        }
    }

    static void descendYielding(int depth) {
        Thread.yield();
        if (depth > 0) descendYielding(depth - 1);
        Thread.yield();
    }

    static void inThread(Thread.Builder builder, Runnable work) throws InterruptedException {
        builder.uncaughtExceptionHandler((thread, error) -> {
            if (error instanceof IllegalStateException) return;
            error.printStackTrace();
            System.exit(1);
        }).start(work).join();
    }

    static class Note extends Event {
        String text;
    }

    /** The bits of `path` choose the stack. */
    static void commit(int path, String text) {
        if (path > 1 && path % 2 == 0) {
            commit(path / 2, text);
        } else if (path > 1) {
            commit(path / 2, text);
        } else {
            Note note = new Note();
            note.text = text;
            note.commit();
        }
    }

    static void record(int events, boolean allDiffer) throws Exception {
        Path file = Files.createTempFile("growth", ".jfr");
        try (Recording recording = new Recording()) {
            recording.start();
            for (int i = 0; i < events; i++) commit(allDiffer ? i : 1, allDiffer ? "the text of event " + i : "text");
            recording.dump(file);
        } finally {
            Files.delete(file);
        }
    }

    enum Kind {
        CLASSES(10_000, size -> useClasses(size, 1, new Loader()::define)),
        LOADERS(3_000, size -> useClasses(size, 1, bytes -> new Loader().define(bytes))),
        HIDDEN_CLASSES(5_000, size -> useClasses(size, 1,
                bytes -> MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass())),
        HOT_CLASSES(3_000, size -> useClasses(size, 1500, new Loader()::define)),
        THREADS(1_000, size -> waitTogether(Thread.ofPlatform(), size)),
        VIRTUAL_THREADS(20_000, size -> waitTogether(Thread.ofVirtual(), size)),
        FRAMES(50_000, size -> inThread(Thread.ofPlatform(), () -> descend(size))),
        LOCKING_FRAMES(50_000, size -> inThread(Thread.ofPlatform(), () -> descendLocking(size))),
        YIELDING_FRAMES(20_000, size -> inThread(Thread.ofVirtual(), () -> descendYielding(size))),
        EVENTS(1_000_000, size -> record(size, false)),
        DISTINCT_EVENTS(50_000, size -> record(size, true));

        interface Work { void run(int size) throws Exception; }

        final int usualSize;
        final Work work;

        Kind(int usualSize, Work work) {
            this.usualSize = usualSize;
            this.work = work;
        }
    }

    record Cost(long userMillis, long kernelMillis, long kibibytes) {
        static Cost soFar() throws Exception {
            final int userField = 11, kernelField = 12, millisPerTick = 10;
            String[] stat = Files.readString(Path.of("/proc/self/stat")).replaceFirst(".*\\) ", "").split(" ");
            return new Cost(Long.parseLong(stat[userField]) * millisPerTick,
                    Long.parseLong(stat[kernelField]) * millisPerTick, Footprint.peak());
        }

        boolean isSteepFrom(Cost usual) {
            return userMillis > 2 * FACTOR * Math.max(usual.userMillis, LEAST_MILLIS)
                    || kernelMillis > 4 * FACTOR * Math.max(usual.kernelMillis, LEAST_MILLIS)
                    || kibibytes > 2 * FACTOR * Math.max(usual.kibibytes, LEAST_KIB);
        }
    }

    /** The main class of each new VM. A first, tiny run takes the cost of starting out of the figures. */
    static final class Trial {
        public static void main(String[] arguments) throws Exception {
            Kind kind = Kind.valueOf(arguments[0]);
            kind.work.run(10);
            Cost before = Cost.soFar();
            kind.work.run(Integer.parseInt(arguments[1]));
            System.gc();
            Cost after = Cost.soFar();
            System.out.printf("%d %d %d", after.userMillis - before.userMillis, after.kernelMillis - before.kernelMillis,
                    after.kibibytes - before.kibibytes);
        }
    }

    static Cost measure(Kind kind, int size) throws Exception {
        Process process = new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-Xmx1g", "-Xss256m", "-cp",
                System.getProperty("java.class.path"), Trial.class.getName(), kind.name(), String.valueOf(size))
                .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        String[] figures = new String(process.getInputStream().readAllBytes()).trim().split(" ");
        if (process.waitFor() != 0) throw new AssertionError(kind + " failed at the size " + size);
        return new Cost(Long.parseLong(figures[0]), Long.parseLong(figures[1]), Long.parseLong(figures[2]));
    }

    public static void main(String[] arguments) throws Exception {
        boolean failed = false;
        System.out.printf("%-16s %9s %17s %17s %19s%n", "", "size", "user ms, at 10x", "kernel ms, at 10x",
                "peak KiB, at 10x");
        for (Kind kind : Kind.values()) {
            if (arguments.length > 0 && !List.of(arguments).contains(kind.name())) continue;
            Cost usual = measure(kind, kind.usualSize), large = measure(kind, FACTOR * kind.usualSize);
            boolean isSteep = large.isSteepFrom(usual);
            System.out.printf("%-16s %9d %8d %8d %8d %8d %9d %9d%s%n", kind, kind.usualSize, usual.userMillis,
                    large.userMillis, usual.kernelMillis, large.kernelMillis, usual.kibibytes, large.kibibytes,
                    isSteep ? "  TOO STEEP" : "");
            failed |= isSteep;
        }
        System.exit(failed ? 1 : 0);
    }
}

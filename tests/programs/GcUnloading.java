// Loads, compiles and drops thousands of loaders and hidden classes. Each way of holding a class must keep it usable,
// nothing else may keep it loaded, and native memory must stay flat.
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

public class GcUnloading {
    /** Defined anew by each loader, and as a hidden class. */
    public static class Plugin implements IntUnaryOperator {
        static final int[] STATE = new int[256];

        @Override public int applyAsInt(int value) {
            if (value < 0) throw new IllegalStateException("negative " + value);
            return value + ++STATE[value & 255];
        }
    }

    /** Has no instance: only its frame holds it. */
    public static class Waiter {
        static int[] state = {7};

        public static void main(Semaphore entered, Semaphore leave) {
            entered.release();
            leave.acquireUninterruptibly();
            System.out.println("a frame keeps its class " + state[0]);
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static final byte[] PLUGIN = bytesOf(Plugin.class);
    static Object held;

    public static void main(String[] args) throws Exception {
        holds("an instance", GcUnloading::instantiate);
        holds("an array", type -> Array.newInstance(type, 0, 0));
        holds("an array's class", Class::arrayType);
        holds("a method", type -> type.getDeclaredMethods()[0]);
        backtraceKeepsItsClass();
        frameKeepsItsClass();
        initiatingLoaderKeepsItsClass();
        idleCompiledFrameLetsGo();
        memoryStaysFlat();
    }

    static void holds(String way, Function<Class<?>, Object> holder) throws Exception {
        for (boolean hidden : new boolean[] {false, true}) {
            Reference<Class<?>> type = hold(hidden, holder);
            System.gc();
            boolean kept = !type.refersTo(null);
            held = null;
            System.out.println(way + (hidden ? " keeps a hidden class " : " keeps a class ") + kept + ", then lets go "
                    + isCollected(type));
        }
    }

    static Reference<Class<?>> hold(boolean hidden, Function<Class<?>, Object> holder) throws Exception {
        Class<?> type = define(hidden);
        exercise(instantiate(type), 20_000);
        held = holder.apply(type);
        return new WeakReference<>(type);
    }

    static void backtraceKeepsItsClass() throws Exception {
        Reference<Class<?>> type = hold(false, plugin -> {
            try {
                return instantiate(plugin).applyAsInt(-1);
            } catch (IllegalStateException thrown) {
                return thrown;
            }
        });
        System.gc();
        System.gc();
        System.out.println("a backtrace names " + ((Throwable) held).getStackTrace()[0].getMethodName());
        held = null;
        System.out.println("then lets go " + isCollected(type));
    }

    static void frameKeepsItsClass() throws Exception {
        Semaphore entered = new Semaphore(0), leave = new Semaphore(0);
        Thread thread = new Thread(() -> {
            try {
                new Loader().define(bytesOf(Waiter.class)).getMethod("main", Semaphore.class, Semaphore.class)
                        .invoke(null, entered, leave);
            } catch (ReflectiveOperationException failure) {
                throw new AssertionError(failure);
            }
        });
        thread.start();
        entered.acquire();
        System.gc();
        System.gc();
        leave.release();
        thread.join();
    }

    static void initiatingLoaderKeepsItsClass() throws Exception {
        ClassLoader initiating = new ClassLoader(null) {
            @Override protected Class<?> findClass(String name) { return new Loader().define(PLUGIN); }
        };
        Reference<Class<?>> type = new WeakReference<>(Class.forName(Plugin.class.getName(), false, initiating));
        System.gc();
        System.out.println("an initiating loader keeps a class "
                + type.refersTo(Class.forName(Plugin.class.getName(), false, initiating)));
    }

    // As a pool's worker does, this thread waits in a compiled loop that has inlined its last task.
    static void idleCompiledFrameLetsGo() throws Exception {
        BlockingQueue<IntUnaryOperator> tasks = new ArrayBlockingQueue<>(64);
        Thread worker = new Thread(() -> {
            try {
                while (tasks.take().applyAsInt(1) != 0) { }
            } catch (InterruptedException interrupt) {
                throw new AssertionError(interrupt);
            }
        });
        worker.start();
        System.out.println("an idle worker lets go " + isCollected(feed(tasks)));
        tasks.put(value -> 0);
        worker.join();
    }

    static Reference<Class<?>> feed(BlockingQueue<IntUnaryOperator> tasks) throws Exception {
        IntUnaryOperator plugin = instantiate(define(false));
        for (int i = 0; i < 40_000; i++) tasks.put(plugin);
        return new WeakReference<>(plugin.getClass());
    }

    // Keeping these classes would take well over 40 MB.
    static void memoryStaysFlat() throws Exception {
        long sum = churn(1_000);
        long before = nativeKilobytes();
        sum += churn(4_000);
        long growth = nativeKilobytes() - before;
        System.err.println("native memory grew by " + growth + " KB");
        System.out.println("sum " + sum + ", flat " + (growth < 20_000));
    }

    static long churn(int count) throws Exception {
        long sum = 0;
        for (int i = 1; i <= count; i++) {
            Class<?> type = define(i % 2 == 0);
            sum += exercise(instantiate(type), i % 8 < 2 ? 5_000 : 10);
            if (i % 20 == 1) {
                Proxy.newProxyInstance(type.getClassLoader(), type.getInterfaces(), (proxy, method, arguments) -> 0);
            }
            if (i % 250 == 0) System.gc();
        }
        return sum;
    }

    static long exercise(IntUnaryOperator plugin, int calls) {
        long sum = 0;
        for (int i = 0; i < calls; i++) sum += plugin.applyAsInt(i);
        return sum;
    }

    // What is resident outside the Java heap, which is the largest mapping that has memory in it.
    static long nativeKilobytes() throws IOException {
        long total = 0, largest = 0;
        for (String line : Files.readAllLines(Path.of("/proc/self/smaps"))) {
            if (!line.startsWith("Anonymous:")) continue;
            long kilobytes = Long.parseLong(line.split(" +")[1]);
            total += kilobytes;
            largest = Math.max(largest, kilobytes);
        }
        return total - largest;
    }

    static Class<?> define(boolean hidden) throws IllegalAccessException {
        return hidden ? MethodHandles.lookup().defineHiddenClass(PLUGIN, true).lookupClass() : new Loader().define(PLUGIN);
    }

    static IntUnaryOperator instantiate(Class<?> type) {
        try {
            return (IntUnaryOperator) type.getConstructor().newInstance();
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }

    static boolean isCollected(Reference<?> reference) throws InterruptedException {
        for (int attempt = 0; attempt < 50 && !reference.refersTo(null); attempt++) {
            Thread.sleep(attempt);
            System.gc();
        }
        return reference.refersTo(null);
    }

    static byte[] bytesOf(Class<?> type) {
        try (InputStream in = type.getResourceAsStream(type.getName() + ".class")) {
            return in.readAllBytes();
        } catch (IOException failure) {
            throw new AssertionError(failure);
        }
    }
}

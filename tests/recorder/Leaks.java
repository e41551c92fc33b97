// Programs that leak in known ways. LeakTests runs each on Godwit, by the name of its method.
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import jdk.jfr.Recording;

public class Leaks {
    static final class Node {
        final int depth;
        final byte[] load = new byte[1000];
        Node next;

        Node(int depth) { this.depth = depth; }
    }

    public static class Plugin implements Supplier<Object> {
        static final List<Object> CACHE = new ArrayList<>();

        @Override public Object get() {
            CACHE.add(new float[4000]);
            return new long[2000];
        }
    }

    static class Loader extends ClassLoader {
        Supplier<?> plugin() throws Exception {
            byte[] bytes = Leaks.class.getResourceAsStream("Leaks$Plugin.class").readAllBytes();
            return (Supplier<?>) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
        }
    }

    static final List<Object> KEPT = new ArrayList<>();
    static Node head;
    static volatile Object garbage;

    public static void main(String[] args) throws Exception {
        Leaks.class.getDeclaredMethod(args[0]).invoke(null);
    }

    static void leak(int count) {
        for (int i = 0; i < count; i++) KEPT.add(new long[2000]);
    }

    static void onlyLeak() { leak(3000); }

    static void leakAmongGarbage() {
        for (int i = 0; i < 4000; i++) {
            garbage = new int[4000];
            if (i % 8 == 0) leak(1);
        }
        garbage = null;
        System.gc();
    }

    static void deepList() {
        Node tail = head = new Node(0);
        for (int depth = 1; depth < 5000; depth++) tail = tail.next = new Node(depth);
    }

    static void localAndSoft() {
        List<Object> local = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            local.add(new long[2000]);
            KEPT.add(new SoftReference<>(new int[4000]));
        }
        System.exit(0);
        Reference.reachabilityFence(local);
    }

    static void unloadedAllocator() throws Exception {
        Reference<Loader> loader = allocateInPlugin();
        for (int i = 0; i < 3; i++) System.gc();
        if (!loader.refersTo(null)) throw new AssertionError("a sample has kept its stack's loader");
    }

    static Reference<Loader> allocateInPlugin() throws Exception {
        Loader loader = new Loader();
        Supplier<?> plugin = loader.plugin();
        for (int i = 0; i < 2000; i++) KEPT.add(plugin.get());
        return new WeakReference<>(loader);
    }

    static void loaderLeak() throws Exception {
        Supplier<?> plugin = new Loader().plugin();
        for (int i = 0; i < 200; i++) plugin.get();
        KEPT.add(plugin);
    }

    // Ends with no chance to dump.
    static void exhaust() {
        try {
            leak(Integer.MAX_VALUE);
        } catch (OutOfMemoryError error) {
            KEPT.clear();
            Runtime.getRuntime().halt(3);
        }
    }

    static void deadThreadAndLaterChunks() throws Exception {
        try (Recording first = new Recording(); Recording last = new Recording()) {
            first.enable("jdk.OldObjectSample").withStackTrace();
            first.start();
            Thread.ofPlatform().name("leaker").start(() -> leak(200)).join();
            System.gc();
            for (int i = 0; i < 3; i++) {
                try (Recording rotation = new Recording()) {
                    rotation.start();
                }
            }
            last.enable("jdk.OldObjectSample").withStackTrace().with("cutoff", "infinity");
            last.start();
            last.stop();
            last.dump(Path.of("last.jfr"));
        }
    }

    static void leakAndWait() throws Exception {
        leak(200);
        System.out.println();
        System.in.read();
    }
}

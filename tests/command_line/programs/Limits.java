import java.io.FileInputStream;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Runs out of one thing after another, and goes on. It starts itself again with few descriptors. */
public class Limits {
    static void attempt(String name, Callable<?> action) {
        try {
            System.out.println(name + ": " + action.call());
        } catch (OutOfMemoryError | Exception e) {
            System.out.println(name + ": " + e.getClass().getName());
        }
    }

    static Object openAll() throws Exception {
        List<FileInputStream> files = new ArrayList<>();
        try {
            while (true) files.add(new FileInputStream("/dev/null"));
        } finally {
            System.gc();
            for (FileInputStream file : files) file.close();
            System.out.println("beyond the soft limit: " + (files.size() > 200));
        }
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length == 0) {
            System.exit(new ProcessBuilder("sh", "-c", "ulimit -Sn 64; ulimit -Hn 300; exec \"$@\"", "sh",
                    System.getProperty("java.home") + "/bin/java", "-Xlog:disable", "-Xmx64m", "-cp",
                    System.getProperty("java.class.path"), "Limits", "child").inheritIO().start().waitFor());
        }
        attempt("descriptors", Limits::openAll);
        attempt("thread", () -> Thread.ofPlatform().stackSize(1L << 60).start(() -> {}));
        attempt("native memory", () -> Arena.global().allocate(1L << 60));
        attempt("direct buffer", () -> ByteBuffer.allocateDirect(1 << 30));
        attempt("heap", () -> new long[1 << 28]);
    }
}

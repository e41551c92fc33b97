// Loads the same plug-in again and again, each time in a loader of its own, as a server does when it redeploys.
// See the number of classes climb with: jfr view jdk.ClassLoadingStatistics
import java.io.InputStream;
import java.util.function.IntUnaryOperator;

public class ClassLoading {
    static final long DURATION_NANOS = 2_500_000_000L;

    public static final class Plugin implements IntUnaryOperator {
        public Plugin() {}

        @Override
        public int applyAsInt(int deployments) {
            return deployments + 1;
        }
    }

    static final class PluginLoader extends ClassLoader {
        Class<?> define(byte[] classFile) {
            return defineClass(null, classFile, 0, classFile.length);
        }
    }

    public static void main(String[] args) throws Exception {
        long end = System.nanoTime() + DURATION_NANOS;
        byte[] classFile;
        try (InputStream in = ClassLoading.class.getResourceAsStream("ClassLoading$Plugin.class")) {
            classFile = in.readAllBytes();
        }
        int deployments = 0;
        while (System.nanoTime() < end) {
            var plugin = (IntUnaryOperator) new PluginLoader().define(classFile).getConstructor().newInstance();
            deployments = plugin.applyAsInt(deployments);
            Thread.sleep(1);
        }
        System.out.println("Deployed the plug-in " + deployments + " times");
    }
}

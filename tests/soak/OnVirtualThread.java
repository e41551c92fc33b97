import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Runs another main class, its first argument, on a virtual thread. */
public class OnVirtualThread {
    static Throwable thrown;

    public static void main(String[] arguments) throws Throwable {
        Method method = Class.forName(arguments[0], false, ClassLoader.getSystemClassLoader())
                .getDeclaredMethod("main", String[].class);
        method.setAccessible(true);
        MethodHandle main = MethodHandles.lookup().unreflect(method).asFixedArity();
        Thread.ofVirtual().name("main").start(() -> {
            try {
                main.invoke(Arrays.copyOfRange(arguments, 1, arguments.length));
            } catch (Throwable e) {
                thrown = e;
            }
        }).join();
        if (thrown != null) throw thrown;
    }
}

// Checks calls from Java to native code: finding the function, passing arguments and results, locking and threads.
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public class NativeCalls {
    static class Marker { }
    static class Odd_Name { static native int café_$(int[][] grid, String text); }

    static native String mixed(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2,
            double d2, float f3, double d3, float f4, double d4, float f5, double d5, Object o2, byte b2, long j2,
            float f6, Object none);
    native double fewOnStack(int a, int b, int c, int d, long e, double x, Object self);
    static native boolean asBoolean(long bits);
    static native byte asByte(long bits);
    static native char asChar(long bits);
    static native short asShort(long bits);
    static native int asInt(long bits);
    static native float half(float value);
    static native int overloaded(int value);
    static native int overloaded(String value);
    static native int registered();
    static native int rebind(boolean keep);
    static native void missing(int count, String[] names);
    static native boolean markerFoundOnLoad();
    static synchronized native boolean staticLocked();
    synchronized native boolean locked(boolean fail);
    static native int pingPong(int depth);
    static native Object relay(Callable<?> action);
    static native Object throughGlobal(Object object);
    static native void onNewThread(String name, boolean daemon, Runnable action);
    static native int detachInCall();

    static int pong(int depth) { return depth == 0 ? 0 : 1 + pingPong(depth - 1); }

    static String joined(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2,
            double d2, float f3, double d3, float f4, double d4, float f5, double d5, Object o2, byte b2, long j2,
            float f6, Object none) {
        return Arrays.asList(z, b, (int) c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, o2, b2, j2, f6, none)
                .toString();
    }

    public static void main(String[] args) throws Exception {
        show("before loading", () -> asInt(1));
        show("no library", () -> { System.load("/no/such/library.so"); return null; });
        System.loadLibrary("jni_test");
        NativeCalls self = new NativeCalls();

        show("mixed", () -> mixed(true, (byte) -2, '\uffff', (short) -4, -5, -6L << 40, 7.5f, -8.25, "nine", 10f, 11, 12f,
                13, 14f, 15, 16f, 17, 18, (byte) -19, Long.MIN_VALUE, Float.NaN, null));
        show("few on the stack", () -> self.fewOnStack(1, 2, 3, 4, 1L << 33, 0.5, self));
        for (long bits : new long[] {0x100, 0x7f02, 0x1234_5678_8000_8080L, -1}) {
            show("narrow results", () -> Arrays.asList(asBoolean(bits), asByte(bits), (int) asChar(bits), asShort(bits),
                    (long) asInt(bits)));
        }
        show("float", () -> half(-3f));
        show("overloaded", () -> overloaded(4) + " " + overloaded("four"));
        show("mangled", () -> Odd_Name.café_$(new int[3][], "ab"));
        show("registered on load", NativeCalls::registered);
        show("registered again", () -> rebind(true) + " " + registered());
        show("unregistered", () -> rebind(false) + " " + registered());
        show("missing", () -> { missing(1, null); return null; });
        show("FindClass in JNI_OnLoad", NativeCalls::markerFoundOnLoad);

        show("synchronized", () -> staticLocked() + " " + self.locked(false));
        show("synchronized and throwing", () -> self.locked(true));
        show("still locked", () -> Thread.holdsLock(self) || Thread.holdsLock(NativeCalls.class));
        show("recursion", () -> pingPong(40));
        show("overflow", () -> pingPong(-1));
        show("exception through native code", () -> relay(() -> { throw new java.io.IOException("checked"); }));
        show("trace", () -> relay(() -> Stream.of(new Throwable().getStackTrace()).limit(2).toList()));
        show("walk", () -> relay(() -> StackWalker.getInstance().walk(frames -> frames.skip(1).limit(1)
                .map(f -> f + " " + f.isNativeMethod() + " " + f.getByteCodeIndex()).collect(Collectors.joining()))));
        show("global as a result", () -> throughGlobal("kept"));

        Runnable describe = () -> {
            Thread thread = Thread.currentThread();
            System.gc();
            show("attached", () -> Arrays.asList(thread.getName(), thread.isDaemon(), thread.getThreadGroup().getName(),
                    thread.isAlive(), thread.getStackTrace().length > 0));
        };
        onNewThread("worker", false, describe);
        onNewThread(null, true, describe);
        Thread[] attached = {null};
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> show("uncaught in " + thread.getName(), () -> e));
        onNewThread("failing", false, () -> { attached[0] = Thread.currentThread(); throw new IllegalStateException("left"); });
        show("after detaching", attached[0]::getState);
        show("detaching under Java frames", NativeCalls::detachInCall);
    }

    static void show(String label, Callable<?> action) {
        Object result;
        try {
            result = action.call();
        } catch (Throwable e) {
            result = e;
        }
        System.out.println(label + ": " + result);
    }
}

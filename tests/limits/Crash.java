/** Crashes in ways that make it hard to report. */
public class Crash {
    static native int overflow();

    static native void faultTogether(int threads);

    public static void main(String[] arguments) {
        System.loadLibrary("crashes");
        if (arguments[0].equals("overflow")) {
            new Thread(() -> overflow()).start();
        } else {
            for (int i = 0; i < 4; i++) new Thread(() -> faultTogether(4)).start();
        }
    }
}

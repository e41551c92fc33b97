/** Puts Java frames under a measurement of godwit-microbench. */
final class Frames {
    static int descend(int depth, long work) {
        if (depth > 1) return descend(depth - 1, work) + 1;
        if (work != 0) run(work);
        return 1;
    }

    private static native void run(long work);
}

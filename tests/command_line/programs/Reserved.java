import jdk.internal.vm.annotation.ReservedStackAccess;

/** Runs from the boot class path, where the annotation counts. */
public class Reserved {
    static int begun, finished, overflows;

    static int work(int depth) {
        return depth == 0 ? 1 : work(depth - 1);
    }

    @ReservedStackAccess
    static void critical() {
        begun++;
        finished += work(10);
    }

    static void descend() {
        try {
            descend();
        } catch (StackOverflowError e) {
            overflows++;
            critical();
        }
    }

    public static void main(String[] arguments) {
        critical();
        descend();
        System.out.println("overflowed " + (overflows > 0) + ", cut short " + (begun - finished));
    }
}

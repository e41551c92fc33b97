import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Crashes the VM, or fills its heap and goes on. */
final class Doomed {
    record Link(Link previous) {}

    static Link chain;

    public static void main(String[] arguments) {
        if (arguments[0].equals("crash")) MemorySegment.ofAddress(8).reinterpret(4).set(ValueLayout.JAVA_INT, 0, 1);
        try {
            while (true) chain = new Link(chain);
        } catch (OutOfMemoryError e) {
            chain = null;
            System.out.println("survived");
        }
    }
}

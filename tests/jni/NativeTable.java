// Checks the functions of JNI's table. Most of the test is in native_table.cpp.
import java.io.InputStream;
import java.nio.ByteBuffer;

public class NativeTable {
    interface Named { default String name() { return "named"; } }
    static abstract class Base implements Named { int which() { return 1; } }
    static class Derived extends Base {
        final String made;
        Derived(int count, String text) { made = text.repeat(count); }
        @Override int which() { return 2; }
        @Override public String toString() { return "Derived " + made; }
    }
    static class Lazy { static int value = 7; static { System.out.println("Lazy is initialised"); } }
    static class Broken { static int value = Integer.parseInt("x"); }
    static class Defined { }
    static class Plain extends Exception { }

    // One field and one method of each kind for every primitive type, told apart by their descriptors' letters.
    boolean fieldZ; byte fieldB; char fieldC; short fieldS; int fieldI; long fieldJ; float fieldF; double fieldD;
    static boolean staticZ; static byte staticB; static char staticC; static short staticS;
    static int staticI; static long staticJ; static float staticF; static double staticD;
    Object object;
    static Object staticObject;

    boolean next(boolean value) { return !value; }
    byte next(byte value) { return ++value; }
    char next(char value) { return ++value; }
    short next(short value) { return ++value; }
    int next(int value) { return ++value; }
    long next(long value) { return ++value; }
    float next(float value) { return ++value; }
    double next(double value) { return ++value; }
    static boolean previous(boolean value) { return !value; }
    static byte previous(byte value) { return --value; }
    static char previous(char value) { return --value; }
    static short previous(short value) { return --value; }
    static int previous(int value) { return --value; }
    static long previous(long value) { return --value; }
    static float previous(float value) { return --value; }
    static double previous(double value) { return --value; }

    static Object[] garbage;

    /** Leaves live objects scattered among dead ones, so that the collector has reason to move them. */
    static void churn() {
        for (int i = 0; i < 2000; i++) garbage = new Object[100];
    }

    static void collect() { churn(); System.gc(); }

    native void primitives();
    native void objects(byte[] classFile, Thread virtualThread);
    static native void strings();
    static native void arrays();
    static native void exceptions();
    static native void references();
    static native ByteBuffer buffers(ByteBuffer direct, ByteBuffer onHeap);

    public static void main(String[] args) throws Exception {
        System.loadLibrary("jni_test");
        NativeTable table = new NativeTable();
        table.primitives();
        System.out.println(table.fieldZ + " " + table.fieldB + " " + (int) table.fieldC + " " + table.fieldS + " "
                + table.fieldI + " " + table.fieldJ + " " + table.fieldF + " " + table.fieldD);
        System.out.println(staticZ + " " + staticB + " " + (int) staticC + " " + staticS + " " + staticI + " " + staticJ
                + " " + staticF + " " + staticD);
        try (InputStream in = NativeTable.class.getResourceAsStream("NativeTable$Defined.class")) {
            table.objects(in.readAllBytes(), Thread.ofVirtual().unstarted(() -> { }));
        }
        System.out.println(table.object + " " + staticObject);
        strings();
        arrays();
        exceptions();
        references();
        ByteBuffer made = buffers(ByteBuffer.allocateDirect(5).put(2, (byte) 42), ByteBuffer.allocate(5));
        System.out.println(made + " " + made.get(1));
    }
}

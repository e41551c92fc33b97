// Checks how helpful NullPointerException messages name the null value: paths that meet, deep chains and odd sources.
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.util.function.Supplier;

public class LangNullSources {
    LangNullSources next;
    long wide;
    static int[] indexes = {0, 0};
    static LangNullSources none;
    static boolean yes = true;

    static LangNullSources chain(int length) {
        LangNullSources head = new LangNullSources();
        head.next = length > 1 ? chain(length - 1) : null;
        return head;
    }

    static int zero() { return 0; }
    Object takes(StringBuilder a, Object[][] b, java.util.Objects c, Integer d, double e) { return null; }
    long afterWide(double pad, LangNullSources other) { return other.wide; }

    static long writtenIf(LangNullSources n, boolean write) {
        if (write) n = null;
        return n.wide;
    }

    static long writtenElse(LangNullSources n, boolean keep) {
        if (keep) zero(); else n = null;
        return n.wide;
    }

    static long writtenThen(LangNullSources n, boolean write) {
        if (write) n = null; else zero();
        return n.wide;
    }

    static long writtenLater(LangNullSources n) {
        for (long sum = 0; ; n = n.next) sum += n.wide;
    }

    static long writtenInTry(LangNullSources n) {
        try {
            n = null;
            return 1 / zero();
        } catch (ArithmeticException e) {
            return n.wide;
        }
    }

    static int incremented(int[][] rows, int i) {
        i++;
        return rows[i].length;
    }

    /** Runs the cases with the names of local variables, and then in a copy of this class that lacks them. */
    public static void main(String[] args) throws Exception {
        cases();
        ClassFile files = ClassFile.of(ClassFile.DebugElementsOption.DROP_DEBUG,
                ClassFile.ConstantPoolSharingOption.NEW_POOL);
        byte[] bytes = files.transformClass(
                files.parse(LangNullSources.class.getResourceAsStream("LangNullSources.class").readAllBytes()),
                ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL));
        new ClassLoader() {
            Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
        }.define().getMethod("cases").invoke(null);
    }

    public static void cases() {
        show("long chain", () -> chain(7).next.next.next.next.next.next.next.next);
        show("new array", () -> (new int[1][1][][])[0][0][0][0]);
        Object[][][][][][][] cube = new Object[1][1][1][1][1][1][];
        show("deep named array", () -> cube[0][0][0][0][0][0].length);
        int[][] rows = new int[300][];
        show("nested index", () -> rows[indexes[indexes[1]]][0]);
        show("call as index", () -> rows[zero()][0]);
        show("wide constant as index", () -> rows[299][0]);
        show("incremented index", () -> incremented(rows, 0));
        show("compound assignment", () -> none.wide += 2);
        show("assignment as a value", () -> (none = null).wide);
        show("short names", () -> none.takes(null, null, null, null, 0));
        show("receiver under merged arguments", () -> none.afterWide(yes ? 1 : 2, null));
        show("merged receiver", () -> (yes ? none : chain(1).next).wide);
        show("method of an array", () -> rows[0].clone());
        show("method of StringBuilder", () -> ((StringBuilder) null).length());
        show("instance parameter", () -> chain(1).afterWide(1, null));
        show("written in an if", () -> writtenIf(null, false));
        show("written in the else", () -> writtenElse(null, true));
        show("written in the then", () -> writtenThen(null, false));
        show("written later in a loop", () -> writtenLater(chain(2)));
        show("written in a try", () -> writtenInTry(none));
        show("char store", () -> ((char[]) null)[0] = 'c');
        show("in a method reference", () -> ((java.util.function.Function<String, ?>) String::length).apply(null));
        show("in a native method", () -> { System.arraycopy(null, 0, rows, 0, 0); return 0; });
    }

    static void show(String label, Supplier<Object> action) {
        try {
            System.out.println(label + ": " + action.get());
        } catch (NullPointerException e) {
            System.out.println(label + ": " + e.getMessage());
        }
    }
}

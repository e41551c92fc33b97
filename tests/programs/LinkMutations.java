import java.io.InputStream;
import java.lang.classfile.*;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.*;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.*;

/**
 * Damages the code of a class at random, and runs what the verifier lets through. Then damages the tables that follow
 * the code, and shows the class of the error.
 *
 * <p>Arguments: the first seed and the number of seeds.
 */
public class LinkMutations {
    /** Each method is `static Object name(int, long, Object)`, and has no loop. */
    public static class Subject {
        int count;
        double weight;
        Object link;

        public static Object numbers(int i, long l, Object o) {
            double d = i > 2 ? l / 3.0 : (float) i;
            long mixed = (l << i) ^ (long) d;
            return (int) mixed % (i + 1) + (short) d;
        }

        public static Object arrays(int i, long l, Object o) {
            long[][] grid = new long[2][3];
            Object[] row = {o, grid, new byte[i & 7]};
            grid[1][2] += l;
            return row[i % 3] instanceof byte[] bytes ? bytes.length : grid[1][2];
        }

        public static Object fields(int i, long l, Object o) {
            Subject subject = new Subject();
            subject.link = i == 0 ? subject : o;
            subject.weight = subject.count++ + l;
            return subject.link instanceof Subject other ? other.count : subject.weight;
        }

        public static Object handlers(int i, long l, Object o) {
            int steps = 0;
            try {
                steps = ((String) o).length() / i;
            } catch (ArithmeticException | ClassCastException e) {
                o = e.getClass();
            } finally {
                steps += 2;
            }
            return new StringBuilder().append(steps).append(l).length();
        }

        public static Object choices(int i, long l, Object o) {
            CharSequence text = switch (i) {
                case 0 -> "zero";
                case 1, 2 -> new StringBuilder("few");
                case 1000 -> null;
                default -> (String) o;
            };
            return text.length() < l;
        }
    }

    static final String NAME = "LinkMutations$Subject";

    static byte[] withVersion(byte[] bytes, int version) {
        ClassFile files = ClassFile.of(ClassFile.DebugElementsOption.DROP_DEBUG);
        return files.transformClass(files.parse(bytes), ClassTransform.dropping(each -> each instanceof Attribute<?>)
                .andThen(ClassTransform.endHandler(type -> type.withVersion(version, 0))));
    }

    static byte[] mutate(byte[] original, boolean inTables, Random random) {
        List<MethodModel> methods = ClassFile.of().parse(original).methods();
        byte[] code = ((CodeAttribute) methods.get(1 + random.nextInt(methods.size() - 1)).code().get()).codeArray();
        int start = 0;
        while (!Arrays.equals(original, start, start + code.length, code, 0, code.length)) start++;
        byte[] bytes = original.clone();
        int attributeEnd = start - 8 + ByteBuffer.wrap(original).getInt(start - 12);
        int place = inTables ? random.nextInt(start + code.length, attributeEnd) : start + random.nextInt(code.length);
        bytes[place] = (byte) (random.nextBoolean() ? random.nextInt(202) : bytes[place] + random.nextInt(-4, 5));
        return bytes;
    }

    /** A method that could loop is not run. Only a jump or a handler can lead back. */
    static boolean onlyGoesForward(MethodModel method) {
        CodeAttribute code = (CodeAttribute) method.code().get();
        int bci = 0;
        for (CodeElement element : code) {
            List<Label> targets = new ArrayList<>();
            switch (element) {
                case BranchInstruction branch -> targets.add(branch.target());
                case LookupSwitchInstruction choice -> {
                    targets.add(choice.defaultTarget());
                    choice.cases().forEach(each -> targets.add(each.target()));
                }
                case DiscontinuedInstruction _, TableSwitchInstruction _, MonitorInstruction _ -> {
                    return false;
                }
                default -> {}
            }
            for (Label target : targets) {
                if (code.labelToBci(target) <= bci) return false;
            }
            if (element instanceof Instruction instruction) bci += instruction.sizeInBytes();
        }
        return true;
    }

    static Class<?> link(byte[] bytes) throws ClassNotFoundException {
        Class<?> type = new ClassLoader(null) {
            final Class<?> defined = defineClass(NAME, bytes, 0, bytes.length);
        }.defined;
        return Class.forName(NAME, true, type.getClassLoader());
    }

    static String run(byte[] bytes) throws Exception {
        Class<?> type = link(bytes);
        List<String> results = new ArrayList<>();
        for (MethodModel model : ClassFile.of().parse(bytes).methods()) {
            if (model.methodName().equalsString("<init>") || !onlyGoesForward(model)) continue;
            Method method = type.getMethod(model.methodName().stringValue(), int.class, long.class, Object.class);
            for (int i : new int[] {0, 2, 5}) {
                try {
                    Object result = method.invoke(null, i, 7L, "text");
                    results.add(result instanceof Number || result instanceof Boolean ? result.toString() : "object");
                } catch (InvocationTargetException e) {
                    results.add(e.getCause().getClass().getSimpleName());
                }
            }
        }
        return results.toString();
    }

    public static void main(String[] arguments) throws Exception {
        int first = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 0;
        int count = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 600;
        byte[] compiled;
        try (InputStream in = LinkMutations.class.getResourceAsStream(NAME + ".class")) {
            compiled = in.readAllBytes();
        }
        List<byte[]> originals = List.of(withVersion(compiled, 49), withVersion(compiled, 69));
        for (int seed = first; seed < first + count; seed++) {
            try {
                System.out.println(seed + " " + run(mutate(originals.get(seed % 2), false, new Random(seed * 7919L))));
            } catch (VerifyError | ClassFormatError | NoClassDefFoundError e) {
                System.out.println(seed + " rejected"); // Of two faults in one method, either may be reported.
            }
        }
        for (int seed = first; seed < first + count; seed++) {
            byte[] bytes = mutate(compiled, true, new Random(seed * 7919L));
            bytes[7] = (byte) List.of(49, 50, 69).get(seed % 3).intValue();
            try {
                link(bytes);
                System.out.println(seed + " accepted");
            } catch (LinkageError e) {
                System.out.println(seed + " " + e.getClass().getSimpleName());
            }
        }
    }
}

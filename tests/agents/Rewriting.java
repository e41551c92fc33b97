import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.function.Supplier;

/** Both a Java agent and the program whose classes it rewrites. */
public class Rewriting implements ClassFileTransformer {
    static Instrumentation instrumentation;
    static volatile String greeting = "loaded";
    static volatile int factor = 1001;

    public static void premain(String option, Instrumentation given) {
        System.out.println("premain: " + option);
        instrumentation = given;
        given.addTransformer(new Rewriting(), true);
    }

    public static void agentmain(String option, Instrumentation given) {
        premain(option, given);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (!name.equals("Rewritten") && !name.equals("java/util/StringJoiner")) return null;
        return change(bytes, ClassTransform.transformingMethodBodies((code, element) -> {
            Object value = element instanceof ConstantInstruction constant ? constant.constantValue() : "";
            if (value.equals("original") || value.equals("The prefix must not be null")) {
                code.loadConstant(greeting);
            } else if (value.equals(1000)) {
                code.loadConstant(factor);
            } else {
                code.with(element);
            }
        }));
    }

    /** With a new pool, so that the indexes of all constants change. */
    static byte[] change(byte[] bytes, ClassTransform transform) {
        ClassFile files = ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL);
        return files.transformClass(files.parse(bytes), transform);
    }

    static void retransform(String newGreeting, int newFactor, Class<?> type) {
        greeting = newGreeting;
        factor = newFactor;
        try {
            instrumentation.retransformClasses(type);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    static void redefine(String title, byte[] bytes) {
        try {
            instrumentation.redefineClasses(new ClassDefinition(Rewritten.class, bytes));
            System.out.println(title + ": " + Rewritten.greet());
        } catch (Exception | LinkageError e) {
            System.out.println(title + ": " + e);
        }
    }

    /** By the time of the change, this loop is compiled with `scale` inlined. */
    static long sumAcrossChange() {
        long sum = 0;
        for (int i = 0; i < 400_000; i++) {
            if (i % 150_000 == 149_999) retransform("hot", factor + 1, Rewritten.class);
            sum += Rewritten.scale(i);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            var self = com.sun.tools.attach.VirtualMachine.attach(String.valueOf(ProcessHandle.current().pid()));
            self.loadAgent(args[0], "attached");
            self.loadAgentPath(args[1], "attached");
            self.detach();
            System.out.println(Agent.describeClass(int.class));
        }
        System.out.println(Rewritten.greet() + " " + Rewritten.scale(1) + " " + Rewritten.later().get());
        System.out.println(sumAcrossChange());

        Supplier<String> oldLambda = Rewritten.later();
        System.out.println(Rewritten.around(() -> retransform("meanwhile", 7, Rewritten.class)));
        System.out.println(Rewritten.greet() + " " + oldLambda.get() + " " + Rewritten.later().get());
        for (int round = 0; round < 20; round++) retransform("round " + round, 100_000 + round, Rewritten.class);
        System.out.println(Rewritten.greet() + " " + Rewritten.scale(1));
        try {
            Rewritten.length(null);
        } catch (NullPointerException e) {
            System.out.println(e.getMessage() + " at " + e.getStackTrace()[0]);
        }

        retransform("of the JDK", 1, java.util.StringJoiner.class);
        try {
            new java.util.StringJoiner("", null, "");
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }

        byte[] bytes;
        try (InputStream in = Rewriting.class.getResourceAsStream("Rewritten.class")) {
            bytes = in.readAllBytes();
        }
        MethodTypeDesc toString = MethodTypeDesc.of(ConstantDescs.CD_String);
        redefine("same", bytes);
        redefine("field", change(bytes, ClassTransform.endHandler(type -> type.withField("f", ConstantDescs.CD_int, 0))));
        redefine("method", change(bytes, ClassTransform.endHandler(
                type -> type.withMethodBody("m", toString, 0, code -> code.aconst_null().areturn()))));
        redefine("interface", change(bytes, ClassTransform.endHandler(type -> type.withInterfaceSymbols(ClassDesc.of("java.io.Serializable")))));
        redefine("unverifiable", change(bytes, ClassTransform.transformingMethodBodies(
                method -> method.methodName().equalsString("greet"),
                (code, element) -> code.with(element instanceof ConstantInstruction
                        ? ConstantInstruction.ofIntrinsic(java.lang.classfile.Opcode.ICONST_1) : element))));
        System.out.println(Rewritten.greet() + " " + instrumentation.isModifiableClass(int[].class));
    }
}

class Rewritten {
    static String greet() { return "original"; }
    static int scale(int value) { return value * 1000; }
    static int length(String text) { return text.length(); }
    static Supplier<String> later() { return () -> "original"; }

    /** Its frame finishes in the code that it began in, and only then links that code's constants. */
    static String around(Runnable action) {
        action.run();
        return new StringBuilder("original").reverse().toString();
    }
}

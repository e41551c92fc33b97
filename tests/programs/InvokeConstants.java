// Checks method handle, method type and dynamic constants, bootstrap failures, and what resolution reveals.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.constantpool.ConstantDynamicEntry;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.invoke.VolatileCallSite;
import java.lang.reflect.InvocationTargetException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.stream.Stream;

public class InvokeConstants {
    static final ClassDesc SELF = ClassDesc.of("InvokeConstants");
    static final DirectMethodHandleDesc DESCRIBE =
            ofConstantBootstrap(SELF, "describe", CD_Object, CD_Object.arrayType());
    static final DirectMethodHandleDesc FIRST = ofConstantBootstrap(SELF, "first", CD_Object, CD_Object);
    static final DirectMethodHandleDesc SITE = ofCallsiteBootstrap(SELF, "site", CD_CallSite);
    public static long counter = 1L << 40;
    static int bootstraps;

    interface Greeter {
        default String greet() { return "default"; }
        private String secret() { return "private"; }
        static String make() { return "static"; }
    }

    static class Late {
        static { System.out.println("Late is initialised"); }
        static int value = 5;
    }

    public static Object describe(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        return name + Arrays.deepToString(arguments);
    }

    public static Object first(MethodHandles.Lookup lookup, String name, Class<?> type, Object argument) {
        bootstraps++;
        if (name.equals("fail")) throw new IllegalStateException();
        return name.equals("array") ? new int[] {1, 2} : argument;
    }

    public static CallSite site(MethodHandles.Lookup lookup, String name, MethodType type) {
        MethodHandle target = MethodHandles.constant(Object.class, ++bootstraps);
        return switch (name) {
            case "constant" -> new ConstantCallSite(target);
            case "volatile" -> new VolatileCallSite(target);
            case "mistyped" -> new ConstantCallSite(MethodHandles.constant(int.class, 0));
            case "error" -> throw new AssertionError();
            default -> null;
        };
    }

    private static void hidden() { }

    public static void main(String[] args) throws Throwable {
        constants();
        callSites();
        lookups();
    }

    static void constants() {
        ConstantDesc nothing = NULL, array = DynamicConstantDesc.ofNamed(FIRST, "array", CD_Object, 0);
        load("method type", MethodTypeDesc.ofDescriptor("(I[Ljava/lang/String;D)V"));
        load("method type of an absent class", MethodTypeDesc.ofDescriptor("(LAbsent;)V"));
        load("method type of a hidden class", MethodTypeDesc.ofDescriptor("(Ljava/lang/AbstractStringBuilder;)V"));
        load("getter", MethodHandleDesc.ofField(Kind.STATIC_GETTER, SELF, "counter", CD_long));
        load("getter of the wrong kind", MethodHandleDesc.ofField(Kind.GETTER, SELF, "counter", CD_long));
        load("absent field", MethodHandleDesc.ofField(Kind.GETTER, SELF, "absent", CD_long));
        load("constructor", MethodHandleDesc.ofConstructor(CD_String, CD_char.arrayType()));
        load("absent method", MethodHandleDesc.ofMethod(Kind.STATIC, SELF, "absent", MTD_void));
        load("private method", MethodHandleDesc.ofMethod(Kind.STATIC, SELF, "hidden", MTD_void));
        load("class as an interface", MethodHandleDesc.ofMethod(Kind.INTERFACE_STATIC, SELF, "hidden", MTD_void));
        load("invokeExact", MethodHandleDesc.of(Kind.VIRTUAL, CD_MethodHandle, "invokeExact", "(IJ)F"));
        load("no arguments", DynamicConstantDesc.ofNamed(DESCRIBE, "none", CD_Object));
        load("null argument", DynamicConstantDesc.ofNamed(DESCRIBE, "one", CD_Object, nothing));
        load("array argument", DynamicConstantDesc.ofNamed(DESCRIBE, "one", CD_Object, array));
        load("each kind of argument",
                DynamicConstantDesc.ofNamed(DESCRIBE, "all", CD_Object, -1, -2L, 3f, 4d, "s", CD_List, MTD_void));
        load("wrong result", DynamicConstantDesc.ofNamed(FIRST, "cast", CD_Integer, "s"));
        load("failing bootstrap", DynamicConstantDesc.ofNamed(FIRST, "fail", CD_Object, 0));
        twice("long constant", c -> c.ldc(DynamicConstantDesc.ofNamed(FIRST, "wide", CD_long, -5L))
                .invokestatic(CD_Long, "valueOf", MethodTypeDesc.of(CD_Long, CD_long)));
        show("constant among its own arguments", InvokeConstants::cyclicConstant);
        twice("boolean constant", c -> c.ldc(TRUE).invokevirtual(CD_Boolean, "toString", MethodTypeDesc.of(CD_String)));
    }

    static Object cyclicConstant() throws Exception {
        ConstantDesc constant = DynamicConstantDesc.ofNamed(FIRST, "cycle", CD_Object, 0);
        byte[] bytes = probe(c -> c.ldc(constant));
        for (var entry : ClassFile.of().parse(bytes).constantPool()) {
            // The file ends with the index of the bootstrap method's only argument.
            if (entry instanceof ConstantDynamicEntry) bytes[bytes.length - 1] = (byte) entry.index();
        }
        return define(bytes).getMethod("run").invoke(null);
    }

    static void callSites() {
        for (String name : List.of("constant", "volatile", "mistyped", "error", "null")) {
            twice(name + " site",
                    c -> c.invokedynamic(DynamicCallSiteDesc.of(SITE, name, MethodTypeDesc.of(CD_Object))));
        }
        DynamicCallSiteDesc shared = DynamicCallSiteDesc.of(SITE, "constant", MethodTypeDesc.of(CD_Object));
        twice("two sites of one constant", c -> c.invokedynamic(shared).pop().invokedynamic(shared));
    }

    static void lookups() throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType text = methodType(String.class);
        Greeter greeter = new Greeter() { };
        show("default", () -> lookup.findVirtual(Greeter.class, "greet", text).invoke(greeter));
        show("default through a class", () -> lookup.findVirtual(greeter.getClass(), "greet", text).invoke(greeter));
        show("private of an interface", () -> lookup.findVirtual(Greeter.class, "secret", text).invoke(greeter));
        show("static of an interface", () -> lookup.findStatic(Greeter.class, "make", text).invoke());
        show("Object's through an interface", () -> lookup.findVirtual(Greeter.class, "toString", text).type());
        show("reveal inherited",
                () -> lookup.revealDirect(lookup.findVirtual(AbstractList.class, "stream", methodType(Stream.class))));
        show("reveal final", () -> lookup.revealDirect(lookup.findVirtual(String.class, "trim", text)));
        show("reveal interface", () -> lookup.revealDirect(lookup.unreflect(List.class.getMethod("size"))));
        show("reveal constructor",
                () -> lookup.revealDirect(lookup.unreflectConstructor(ArrayList.class.getConstructor())));
        show("static initialiser", () -> lookup.findStatic(Late.class, "<clinit>", methodType(void.class)));
        show("array clone", () -> lookup.findVirtual(int[].class, "clone", methodType(Object.class)).type());
        show("method of a primitive", () -> lookup.findVirtual(int.class, "toString", text));
        show("private from outside", () -> MethodHandles.publicLookup()
                .findStatic(InvokeConstants.class, "hidden", methodType(void.class)));
        MethodHandle late = lookup.findStaticGetter(Late.class, "value", int.class);
        System.out.println("Late is found");
        show("late getter", () -> late.invoke());
        show("caller sensitive", () -> lookup.findStatic(MethodHandles.class, "lookup",
                methodType(MethodHandles.Lookup.class)).invoke());
        show("caller's module", () -> lookup.findStatic(ServiceLoader.class, "load",
                methodType(ServiceLoader.class, Class.class)).invoke(Greeter.class));
        VarHandle handle = lookup.findStaticVarHandle(InvokeConstants.class, "counter", long.class);
        show("describe a static field", () -> handle.describeConstable().orElseThrow());
        show("reflective invoke",
                () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(late, (Object) new Object[0]));
        show("reflective access",
                () -> VarHandle.class.getMethod("getAndAdd", Object[].class).invoke(handle, (Object) new Object[0]));
    }

    static void load(String label, ConstantDesc constant) { twice(label, c -> c.ldc(constant)); }

    static byte[] probe(Consumer<CodeBuilder> code) {
        return ClassFile.of().build(ClassDesc.of("Probe"), b -> b.withFlags(ACC_PUBLIC).withMethodBody("run",
                MethodTypeDesc.of(CD_Object), ACC_PUBLIC | ACC_STATIC, code.andThen(CodeBuilder::areturn)));
    }

    static Class<?> define(byte[] bytes) {
        return new ClassLoader() {
            Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
        }.define();
    }

    /** Runs code that pushes an object two times, to show that results and failures are remembered. */
    static void twice(String label, Consumer<CodeBuilder> code) {
        Class<?> probe = define(probe(code));
        bootstraps = 0;
        for (int i = 0; i < 2; i++) show(label, () -> probe.getMethod("run").invoke(null));
        if (bootstraps > 0) System.out.println(label + ": bootstraps " + bootstraps);
    }

    interface Expression { Object get() throws Throwable; }

    static void show(String label, Expression expression) {
        Object outcome;
        try {
            outcome = expression.get();
        } catch (Throwable e) {
            outcome = (e instanceof InvocationTargetException ? e.getCause() : e).getClass().getName();
        }
        System.out.println(label + ": " + outcome);
    }
}

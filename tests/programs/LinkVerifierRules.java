// Checks the verifier's finer rules: subroutines, merges, constructors, protected access, stack maps and lazy loading.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.StackMapFrameInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.ObjectVerificationTypeInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.SimpleVerificationTypeInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.UninitializedVerificationTypeInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.VerificationTypeInfo;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.RetInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.function.Consumer;

public class LinkVerifierRules {
    static final int OLD = 49, TRANSITIONAL = 50, CURRENT = 69;
    static final ClassDesc PROBE = ClassDesc.of("Probe");
    static final ClassDesc ABSENT = ClassDesc.of("Absent"), LIST = ClassDesc.of("java.util.ArrayList");
    static final ClassDesc ABSTRACT_LIST = ClassDesc.of("java.util.AbstractList");
    static final VerificationTypeInfo INT = SimpleVerificationTypeInfo.INTEGER, TOP = SimpleVerificationTypeInfo.TOP;

    public static void main(String[] args) {
        subroutines();
        merges();
        stackMaps();
        for (int version : new int[] {OLD, CURRENT}) {
            constructors(version);
            members(version);
            arrays(version);
            lazyLoading(version);
        }
    }

    static void subroutines() {
        for (int version : new int[] {45, OLD, TRANSITIONAL, 51}) {
            run(version, "callers keep their own locals", c -> {
                Label sub = c.newLabel();
                jsr(c.bipush(7).istore(0), sub).iload(0).istore(2);
                jsr(c.ldc("abc").astore(0), sub).aload(0).invokevirtual(CD_String, "length", type("()I"));
                c.iload(2).iadd().ireturn();
                ret(c.labelBinding(sub).astore(1).invokestatic(ClassDesc.of("java.lang.System"), "gc", MTD_void), 1);
            });
        }
        run(OLD, "subroutine overwrites a local", c -> {
            Label sub = c.newLabel();
            jsr(c.iconst_1().istore(0), sub).iload(0).ireturn();
            ret(c.labelBinding(sub).astore(1).fconst_0().fstore(0), 1);
        });
        run(OLD, "subroutine overwrites half a long", c -> {
            Label sub = c.newLabel();
            jsr(jsr(c, sub).lconst_1().lstore(0), sub).lload(0).l2i().ireturn();
            ret(c.labelBinding(sub).astore(2).iconst_0().istore(1), 2);
        });
        run(OLD, "nested subroutines", c -> {
            Label outer = c.newLabel(), inner = c.newLabel();
            jsr(jsr(c.iconst_0().istore(0), outer), outer).iload(0).ireturn();
            ret(jsr(jsr(c.labelBinding(outer).astore(1), inner), inner).iinc(0, 100), 1);
            ret(c.labelBinding(inner).astore(2).iinc(0, 1), 2);
        });
        run(OLD, "ret leaves two subroutines", c -> {
            Label outer = c.newLabel(), inner = c.newLabel();
            jsr(c, outer).iload(0).ireturn();
            jsr(c.labelBinding(outer).astore(1), inner).iconst_0().ireturn();
            ret(c.labelBinding(inner).pop().iconst_5().istore(0), 1);
        });
        run(OLD, "subroutine left by a jump", c -> {
            Label sub = c.newLabel(), done = c.newLabel(), loop = c.iconst_0().istore(0).newBoundLabel();
            jsr(c.iload(0).iconst_5().if_icmpge(done), sub);
            c.labelBinding(done).iload(0).ireturn();
            c.labelBinding(sub).astore(1).iinc(0, 1).goto_(loop);
        });
        run(OLD, "finally after an exception", c -> {
            Label sub = c.newLabel(), start = c.iconst_1().istore(0).newBoundLabel();
            jsr(c.iconst_1().iconst_0().idiv().pop(), sub).iconst_0().ireturn();
            Label handler = c.newBoundLabel();
            jsr(c.astore(1), sub).aload(1).instanceOf(CD_Exception).iload(0).iadd().ireturn();
            ret(c.labelBinding(sub).astore(2).iinc(0, 10), 2).exceptionCatchAll(start, handler, handler);
        });
        run(OLD, "return address in two locals", c -> {
            Label outer = c.newLabel(), inner = c.newLabel();
            jsr(c.iconst_0().istore(0), outer).iload(0).ireturn();
            ret(jsr(c.labelBinding(outer).dup().astore(3).astore(1), inner).iinc(0, 10), 3);
            ret(c.labelBinding(inner).dup().astore(1).astore(2).iinc(0, 1), 1);
        });
        run(OLD, "recursive subroutine", c -> {
            Label sub = c.newLabel();
            jsr(c, sub).iconst_0().ireturn();
            ret(jsr(c.labelBinding(sub).astore(0), sub), 0);
        });
        run(OLD, "return address used twice", c -> {
            Label sub = c.newLabel();
            ret(ret(jsr(c, sub), 0).labelBinding(sub).astore(0), 0);
        });
        run(OLD, "return address loaded", c -> {
            Label sub = c.newLabel();
            jsr(c, sub).iconst_0().ireturn();
            ret(c.labelBinding(sub).astore(0).aload(0).pop(), 0);
        });
    }

    static void merges() {
        ClassDesc number = ClassDesc.of("java.lang.Number");
        Consumer<CodeBuilder> integer = c -> c.iconst_3()
                .invokestatic(CD_Integer, "valueOf", MethodTypeDesc.of(CD_Integer, CD_int));
        Consumer<CodeBuilder> boxedLong = c -> c.aconst_null().checkcast(CD_Long);
        run(OLD, "common superclass",
                c -> either(c, integer, boxedLong).invokevirtual(number, "intValue", type("()I")).ireturn());
        run(OLD, "only the common superclass",
                c -> either(c, integer, boxedLong).invokevirtual(CD_Integer, "intValue", type("()I")).ireturn());
        run(OLD, "arrays of a common superclass",
                c -> either(c, a -> a.iconst_1().anewarray(CD_Integer), b -> b.iconst_1().anewarray(CD_Long))
                .iconst_0().aaload().instanceOf(number).ireturn());
        run(OLD, "arrays of two primitives",
                c -> either(c, a -> a.iconst_1().newarray(TypeKind.INT), b -> b.iconst_1().newarray(TypeKind.FLOAT))
                .arraylength().ireturn());
        run(OLD, "arrays of arrays",
                c -> either(c, a -> a.iconst_2().anewarray(CD_int.arrayType()), b -> b.iconst_1().anewarray(CD_String))
                .arraylength().ireturn());
        run(OLD, "int and float on the stack",
                c -> either(c, a -> a.iconst_0(), b -> b.fconst_0()).pop().iconst_0().ireturn());
        run(OLD, "int and float in a local",
                c -> either(c, a -> a.iconst_0().istore(0), b -> b.fconst_0().fstore(0)).iconst_1().ireturn());
        run(OLD, "interface and an absent class",
                c -> either(c, a -> a.aconst_null().checkcast(CD_List), b -> b.aconst_null().checkcast(ABSENT))
                .instanceOf(CD_List).ireturn());
        for (int version : new int[] {OLD, TRANSITIONAL, CURRENT}) {
            run(version, "dead code", c -> c.iconst_1().ireturn().fconst_0().ireturn());
        }
        run(OLD, "handler sees every state", c -> {
            Label start = c.iconst_0().istore(0).newBoundLabel();
            Label handler = c.fconst_0().fstore(0).iconst_0().istore(0).iconst_0().ireturn().newBoundLabel();
            c.pop().iload(0).ireturn().exceptionCatchAll(start, handler, handler);
        });
    }

    static void stackMaps() {
        for (int version : new int[] {TRANSITIONAL, CURRENT}) {
            run(version, "right frame", c -> jump(c.iconst_4().istore(0), List.of(INT), List.of()).iload(0).ireturn());
            run(version, "frame forgets a local",
                    c -> jump(c.iconst_4().istore(0), List.of(TOP), List.of()).iload(0).ireturn());
            run(version, "frame invents a local",
                    c -> jump(c.fconst_0().fstore(0), List.of(INT), List.of()).iload(0).ireturn());
            run(version, "frame drops an operand", c -> jump(c.iconst_1(), List.of(), List.of()).iconst_2().ireturn());
        }
        run(CURRENT, "frame narrows a class", c -> jump(c.ldc("x"), List.of(),
                List.of(ObjectVerificationTypeInfo.of(LIST))).pop().iconst_0().ireturn());
        run(CURRENT, "unusable operands are left",
                c -> jump(c.lconst_0(), List.of(), List.of(TOP, TOP)).iconst_2().ireturn());
        run(CURRENT, "unusable operand is popped",
                c -> jump(c.iconst_0(), List.of(), List.of(TOP)).pop().iconst_2().ireturn());
        run(CURRENT, "uninitialised object in a frame", c -> {
            List<VerificationTypeInfo> stack = List.of(UninitializedVerificationTypeInfo.of(c.newBoundLabel()));
            construct(jump(c.new_(CD_Object), List.of(), stack), CD_Object).iconst_1().ireturn();
        });
    }

    static void constructors(int version) {
        constructor(version, "own field before super",
                c -> construct(c.aload(0).iconst_1().putfield(PROBE, "own", CD_int).aload(0), LIST));
        constructor(version, "read before super",
                c -> construct(c.aload(0).getfield(PROBE, "own", CD_int).pop().aload(0), LIST));
        constructor(version, "inherited field before super",
                c -> construct(c.aload(0).iconst_1().putfield(PROBE, "modCount", CD_int).aload(0), LIST));
        constructor(version, "skips a superclass", c -> construct(c.aload(0), CD_Object));
        constructor(version, "super twice", c -> construct(construct(c.aload(0), LIST).aload(0), LIST));
        constructor(version, "overwrites this", c -> c.aconst_null().astore(0));
        run(version, "copies are initialised too", c -> construct(c.new_(CD_String).dup().astore(0), CD_String).aload(0)
                .invokevirtual(CD_String, "length", type("()I")).ireturn());
        run(version, "uninitialised cast", c -> c.new_(CD_String).instanceOf(CD_String).ireturn());
        run(version, "constructor called virtually",
                c -> c.new_(CD_Object).invokevirtual(CD_Object, "<init>", MTD_void).iconst_0().ireturn());
        run(version, "protected constructor",
                c -> construct(c.new_(ABSTRACT_LIST), ABSTRACT_LIST).iconst_0().ireturn());
    }

    static void members(int version) {
        MethodTypeDesc clone = type("()Ljava/lang/Object;");
        run(version, "protected field of this class",
                c -> create(c, PROBE).getfield(ABSTRACT_LIST, "modCount", CD_int).ireturn());
        run(version, "protected field of another",
                c -> create(c, LIST).getfield(ABSTRACT_LIST, "modCount", CD_int).ireturn());
        run(version, "array clone in Object", c -> c.iconst_1().anewarray(CD_String)
                .invokevirtual(CD_Object, "clone", clone).instanceOf(CD_Object).ireturn());
        run(version, "special call on this class",
                c -> create(c, PROBE).invokespecial(LIST, "size", type("()I")).ireturn());
        run(version, "special call on a superclass",
                c -> create(c, LIST).invokespecial(LIST, "size", type("()I")).ireturn());
        run(version, "special call on a stranger",
                c -> create(c, PROBE).invokespecial(CD_String, "length", type("()I")).ireturn());
        run(version, "special call on a far interface",
                c -> create(c, PROBE).invokespecial(CD_List, "size", type("()I"), true).ireturn());
        run(version, "catches a string", c -> {
            Label start = c.newBoundLabel(), handler = c.iconst_0().ireturn().newBoundLabel();
            c.athrow().exceptionCatch(start, handler, handler, CD_String);
        });
    }

    static void arrays(int version) {
        passes(version, "[I", "Ljava/lang/Cloneable;");
        for (String from : List.of("[I", "[[I", "[Ljava/lang/Object;", "[[Ljava/lang/String;", "Ljava/lang/Object;")) {
            for (String to : List.of("Ljava/lang/Runnable;", "[Ljava/lang/Runnable;", "Ljava/lang/Number;")) {
                passes(version, from, to);
            }
        }
        passes(version, "[I", "[Ljava/lang/Object;");
        passes(version, "[[I", "[Ljava/io/Serializable;");
        passes(version, "[B", "[Z");
        passes(version, "[[Ljava/lang/String;", "[Ljava/lang/Object;");
        passes(version, "[Ljava/lang/Object;", "[Ljava/lang/String;");
        passes(version, "[Ljava/lang/Object;", "[[Ljava/lang/Object;");
        run(version, "element of null", c -> c.aconst_null().iconst_0().aaload().arraylength().ireturn());
        run(version, "too many lengths",
                c -> c.iconst_1().iconst_1().multianewarray(CD_int.arrayType(), 2).arraylength().ireturn());
    }

    static void lazyLoading(int version) {
        passes(version, "LAbsent;", "LAbsent;");
        passes(version, "LAbsent;", "Ljava/lang/Object;");
        passes(version, "[LAbsent;", "[Ljava/lang/Object;");
        passes(version, "LAbsent;", "Ljava/lang/Runnable;");
        passes(version, "LAbsent;", "Ljava/lang/Number;");
        passes(version, "Ljava/lang/String;", "LAbsent;");
        run(version, "null as an absent class", c -> c.aconst_null().checkcast(ABSENT).pop().iconst_1().ireturn());
    }

    // Pieces of code.

    static CodeBuilder jsr(CodeBuilder c, Label target) { return c.with(JsrInstruction.of(target)); }

    static CodeBuilder ret(CodeBuilder c, int local) { return c.with(RetInstruction.of(local)); }

    static CodeBuilder construct(CodeBuilder c, ClassDesc type) { return c.invokespecial(type, "<init>", MTD_void); }

    static CodeBuilder create(CodeBuilder c, ClassDesc type) { return construct(c.new_(type).dup(), type); }

    /** Runs the first, though the verifier cannot know that. */
    static CodeBuilder either(CodeBuilder c, Consumer<CodeBuilder> first, Consumer<CodeBuilder> second) {
        return c.iconst_1().ifThenElse(first::accept, second::accept);
    }

    /** A jump to the next instruction, which has the method's only stack map frame. */
    static CodeBuilder jump(CodeBuilder c, List<VerificationTypeInfo> locals, List<VerificationTypeInfo> stack) {
        Label next = c.newLabel();
        return c.goto_(next).labelBinding(next)
                .with(StackMapTableAttribute.of(List.of(StackMapFrameInfo.of(next, locals, stack))));
    }

    static MethodTypeDesc type(String descriptor) { return MethodTypeDesc.ofDescriptor(descriptor); }

    // Kinds of probe. Each is a subclass of ArrayList with a constructor and a method `static int run()`.

    static void run(int version, String label, Consumer<CodeBuilder> code) {
        probe(version, label, c -> construct(c.aload(0), LIST), code, b -> { });
    }

    static void constructor(int version, String label, Consumer<CodeBuilder> code) {
        probe(version, label, code, c -> create(c, PROBE).getfield(PROBE, "own", CD_int).ireturn(), b -> { });
    }

    /** Whether a method may return its argument of one type as another. */
    static void passes(int version, String from, String to) {
        probe(version, from + " as " + to, c -> construct(c.aload(0), LIST), c -> c.iconst_1().ireturn(),
                b -> b.withMethodBody("pass", type("(" + from + ")" + to), ACC_STATIC, c -> c.aload(0).areturn()));
    }

    static void probe(int version, String label, Consumer<CodeBuilder> constructor, Consumer<CodeBuilder> run,
            Consumer<ClassBuilder> more) {
        byte[] bytes = ClassFile.of(StackMapsOption.DROP_STACK_MAPS).build(PROBE, b -> more.accept(b
                .withVersion(version, version == 45 ? 3 : 0).withFlags(ACC_PUBLIC | ACC_SUPER).withSuperclass(LIST)
                .withField("own", CD_int, 0)
                .withMethodBody("<init>", MTD_void, ACC_PUBLIC, constructor.andThen(CodeBuilder::return_))
                .withMethodBody("run", type("()I"), ACC_PUBLIC | ACC_STATIC, run)));
        Object outcome;
        try {
            outcome = new ClassLoader() {
                Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
            }.define().getMethod("run").invoke(null);
        } catch (InvocationTargetException e) {
            outcome = "threw " + e.getCause().getClass().getName();
        } catch (ReflectiveOperationException | LinkageError e) {
            outcome = e.getClass().getName();
        }
        System.out.println(version + " " + label + ": " + outcome);
    }
}

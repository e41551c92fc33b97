// Writes class files that javac will not: damaged copies of a good one, and a program in the form of old versions.
//   java WriteClassFiles.java <Echo.class> <folder>
import static java.lang.constant.ConstantDescs.*;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.RetInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

public class WriteClassFiles {
    static final ClassDesc OLD = ClassDesc.of("Old");
    static final ClassDesc PRINT_STREAM = ClassDesc.of("java.io.PrintStream");
    static final MethodTypeDesc DIVIDE = MethodTypeDesc.of(CD_int, CD_int);
    static final int PUBLIC_STATIC = ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC;
    static final int FIRST_VERSION_WITHOUT_JSR = 51;

    public static void main(String[] args) throws IOException {
        byte[] good = Files.readAllBytes(Path.of(args[0]));
        Path folder = Path.of(args[1]);
        write(folder.resolve("truncated/Echo.class"), Arrays.copyOf(good, good.length / 2));
        write(folder.resolve("bad_magic/Echo.class"), withByte(good, 0, 0x0A));
        write(folder.resolve("too_new/Echo.class"), withByte(good, 7, ClassFile.latestMajorVersion() + 1));
        for (int version : new int[] {45, 49, 52}) {
            write(folder.resolve("version" + version + "/Old.class"), oldProgram(version));
        }
    }

    static void write(Path file, byte[] bytes) throws IOException {
        Files.createDirectories(file.getParent());
        Files.write(file, bytes);
    }

    static byte[] withByte(byte[] original, int index, int value) {
        byte[] copy = original.clone();
        copy[index] = (byte) value;
        return copy;
    }

    static byte[] oldProgram(int version) {
        Consumer<CodeBuilder> divide =
                version < FIRST_VERSION_WITHOUT_JSR ? WriteClassFiles::withSubroutines : WriteClassFiles::inline;
        return ClassFile.of().build(OLD, type -> type
                .withVersion(version, version == 45 ? 3 : 0)
                .withField("cleanups", CD_int, ClassFile.ACC_STATIC)
                .withMethodBody("divide", DIVIDE, PUBLIC_STATIC, divide)
                .withMethodBody("main", MethodTypeDesc.of(CD_void, CD_String.arrayType()), PUBLIC_STATIC,
                        WriteClassFiles::mainLoop));
    }

    // Sums divide(i & 63) often enough for it to be compiled, then prints the sum and the number of cleanups.
    static void mainLoop(CodeBuilder code) {
        final int sum = 1, i = 2;
        code.iconst_0().istore(sum).iconst_0().istore(i);
        Label loop = code.newBoundLabel();
        code.iload(i).bipush(63).iand().invokestatic(OLD, "divide", DIVIDE).iload(sum).iadd().istore(sum);
        code.iinc(i, 1).iload(i).ldc(200_000).if_icmplt(loop);
        print(code, value -> value.iload(sum));
        print(code, value -> value.getstatic(OLD, "cleanups", CD_int));
        code.return_();
    }

    // try { return 1000 / n; } catch (Throwable e) { return e.getClass().getName().length(); } finally { ... }
    // as old compilers wrote it. One slot holds an int across one jsr and a reference across the other, and the
    // subroutine calls a second one.
    static void withSubroutines(CodeBuilder code) {
        final int kept = 1, outerReturn = 2, innerReturn = 3;
        Label start = code.newBoundLabel(), outer = code.newLabel(), inner = code.newLabel();
        code.sipush(1000).iload(0).idiv().istore(kept);
        Label end = code.newBoundLabel();
        code.with(JsrInstruction.of(outer)).iload(kept).ireturn();

        code.exceptionCatchAll(start, end, code.newBoundLabel());
        code.astore(kept).with(JsrInstruction.of(outer)).aload(kept);
        returnLengthOfClassName(code);

        code.labelBinding(outer).astore(outerReturn).with(JsrInstruction.of(inner)).with(JsrInstruction.of(inner));
        code.with(RetInstruction.of(outerReturn));

        code.labelBinding(inner).astore(innerReturn);
        countCleanup(code).with(RetInstruction.of(innerReturn));
    }

    // The same, with the finally block copied to each exit.
    static void inline(CodeBuilder code) {
        Label start = code.newBoundLabel();
        code.sipush(1000).iload(0).idiv();
        Label end = code.newBoundLabel();
        countCleanup(code).ireturn();

        code.exceptionCatchAll(start, end, code.newBoundLabel());
        returnLengthOfClassName(countCleanup(code));
    }

    static CodeBuilder countCleanup(CodeBuilder code) {
        return code.getstatic(OLD, "cleanups", CD_int).iconst_1().iadd().putstatic(OLD, "cleanups", CD_int);
    }

    static void returnLengthOfClassName(CodeBuilder code) {
        code.invokevirtual(CD_Object, "getClass", MethodTypeDesc.of(CD_Class))
                .invokevirtual(CD_Class, "getName", MethodTypeDesc.of(CD_String))
                .invokevirtual(CD_String, "length", MethodTypeDesc.of(CD_int))
                .ireturn();
    }

    static void print(CodeBuilder code, Consumer<CodeBuilder> pushInt) {
        pushInt.accept(code.getstatic(ClassDesc.of("java.lang.System"), "out", PRINT_STREAM));
        code.invokevirtual(PRINT_STREAM, "println", MethodTypeDesc.of(CD_void, CD_int));
    }
}

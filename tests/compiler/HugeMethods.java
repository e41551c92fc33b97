// Generates methods of several shapes, and runs each until it is hot. With -Xbatch -XX:+PrintCompilation this shows how
// compile time grows.
//   HugeMethods <bytes of bytecode>...
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

public class HugeMethods {
    static final int INPUT = 0, ARRAY = 1, COUNTER = 2, FIRST_SUM = 3, SUMS = 40;
    static final MethodTypeDesc MIX = MethodTypeDesc.of(CD_int, CD_int);

    /** Writes `count` pieces, each of at most `bytes`. */
    record Shape(String name, int bytes, Writer writer) {}

    interface Writer {
        void write(CodeBuilder code, int count);
    }

    interface Piece {
        void write(CodeBuilder code, int number, int sum);
    }

    static Writer repeated(Piece piece) {
        return (code, count) -> {
            for (int i = 0; i < count; i++) piece.write(code, i, FIRST_SUM + i % SUMS);
        };
    }

    public static int mix(int value) {
        return value * 31 ^ value >>> 7;
    }

    static void add(CodeBuilder code, int number, int sum) {
        code.iload(sum).sipush(number).imul().iload(INPUT).iadd().istore(sum);
    }

    static void cases(CodeBuilder code, int count) {
        List<SwitchCase> cases = new ArrayList<>();
        for (int i = 0; i < count; i++) cases.add(SwitchCase.of(i, code.newLabel()));
        Label end = code.newLabel();
        code.iload(INPUT).sipush(count).irem().tableswitch(end, cases);
        for (SwitchCase each : cases) {
            add(code.labelBinding(each.target()), each.caseValue(), FIRST_SUM + each.caseValue() % SUMS);
            code.branch(java.lang.classfile.Opcode.GOTO_W, end);
        }
        code.labelBinding(end);
    }

    static final List<Shape> SHAPES = List.of(
            new Shape("straight", 10, repeated(HugeMethods::add)),
            new Shape("branches", 17, repeated((code, number, sum) ->
                    code.iload(INPUT).bipush(1 << number % 7).iand().ifThen(then -> add(then, number, sum)))),
            new Shape("calls", 9, repeated((code, number, sum) ->
                    code.iload(sum).iload(INPUT).iadd().invokestatic(ClassDesc.of("HugeMethods"), "mix", MIX).istore(sum))),
            new Shape("arrays", 16, repeated((code, number, sum) ->
                    code.aload(ARRAY).iload(INPUT).bipush(15).iand().dup2().iaload().iload(sum).iadd().dup().istore(sum).iastore())),
            new Shape("loops", 21, repeated((code, number, sum) -> {
                Label top = code.iconst_3().istore(COUNTER).newBoundLabel();
                add(code, number, sum);
                code.iinc(COUNTER, -1).iload(COUNTER).ifgt(top);
            })),
            new Shape("handlers", 19, repeated((code, number, sum) ->
                    code.trying(body -> body.iload(sum).iload(INPUT).iconst_1().iadd().idiv().istore(sum),
                            handlers -> handlers.catchingAll(handler -> handler.pop().iinc(sum, 1))))),
            new Shape("cases", 19, HugeMethods::cases));

    static Method generate(Shape shape, int bytes) throws ReflectiveOperationException {
        var type = MethodTypeDesc.of(CD_int, CD_int, CD_int.arrayType());
        byte[] file = ClassFile.of().build(ClassDesc.of("Huge_" + shape.name + "_" + bytes), builder ->
                builder.withMethodBody("run", type, ClassFile.ACC_STATIC, code -> {
                    for (int i = COUNTER; i < FIRST_SUM + SUMS; i++) code.iload(INPUT).istore(i);
                    shape.writer.write(code, (bytes - 8 * SUMS) / shape.bytes);
                    code.iconst_0();
                    for (int i = 0; i < SUMS; i++) code.iload(FIRST_SUM + i).iadd();
                    code.ireturn();
                }));
        return MethodHandles.lookup().defineClass(file).getDeclaredMethod("run", int.class, int[].class);
    }

    public static void main(String[] sizes) throws ReflectiveOperationException {
        for (Shape shape : SHAPES) {
            for (String bytes : sizes) {
                Method method = generate(shape, Integer.parseInt(bytes));
                int[] array = new int[16];
                int sum = 0;
                for (int input = 0; input < 1500; input++) sum = mix(sum) + (int) method.invoke(null, input, array);
                System.out.println(shape.name + " " + bytes + ": " + sum);
            }
        }
    }
}

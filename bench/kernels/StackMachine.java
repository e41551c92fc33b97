// A bytecode interpreter: one big switch in a loop.
package kernels;

import java.util.function.LongSupplier;

public final class StackMachine implements LongSupplier {
    private enum Op { PUSH, LOAD, STORE, ADD, MUL, REM, LESS, JUMP_IF, HALT }

    private record Instruction(Op op, int operand) {}

    private static Instruction of(Op op, int operand) {
        return new Instruction(op, operand);
    }

    // do { x = (x * 31 + i) % 1000003; } while (++i < 10000);
    private final Instruction[] program = {of(Op.LOAD, 1), of(Op.PUSH, 31), of(Op.MUL, 0), of(Op.LOAD, 0), of(Op.ADD, 0),
            of(Op.PUSH, 1_000_003), of(Op.REM, 0), of(Op.STORE, 1), of(Op.LOAD, 0), of(Op.PUSH, 1), of(Op.ADD, 0),
            of(Op.STORE, 0), of(Op.LOAD, 0), of(Op.PUSH, 10_000), of(Op.LESS, 0), of(Op.JUMP_IF, 0), of(Op.HALT, 0)};

    @Override
    public long getAsLong() {
        long[] stack = new long[8], variables = new long[2];
        for (int pc = 0, top = -1; ; ) {
            Instruction next = program[pc++];
            switch (next.op()) {
                case PUSH -> stack[++top] = next.operand();
                case LOAD -> stack[++top] = variables[next.operand()];
                case STORE -> variables[next.operand()] = stack[top--];
                case ADD -> stack[--top] += stack[top + 1];
                case MUL -> stack[--top] *= stack[top + 1];
                case REM -> stack[--top] %= stack[top + 1];
                case LESS -> stack[--top] = stack[top] < stack[top + 1] ? 1 : 0;
                case JUMP_IF -> pc = stack[top--] != 0 ? next.operand() : pc;
                case HALT -> {
                    return variables[1];
                }
            }
        }
    }
}

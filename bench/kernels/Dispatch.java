// Interface and virtual calls with many receivers at each site: a tree-walking evaluator.
package kernels;

import java.util.Random;
import java.util.function.LongSupplier;

public final class Dispatch implements LongSupplier {
    interface Expression {
        int evaluate(int x);
    }

    record Constant(int value) implements Expression {
        @Override
        public int evaluate(int x) {
            return value;
        }
    }

    abstract static class Binary implements Expression {
        Expression left;
        Expression right;

        abstract int combine(int a, int b);

        @Override
        public int evaluate(int x) {
            return combine(left.evaluate(x), right.evaluate(x));
        }
    }

    static final class Sum extends Binary {
        @Override
        int combine(int a, int b) {
            return a + b;
        }
    }

    static final class Product extends Binary {
        @Override
        int combine(int a, int b) {
            return a * (b | 1);
        }
    }

    static final class ExclusiveOr extends Binary {
        @Override
        int combine(int a, int b) {
            return a ^ b;
        }
    }

    private final Expression root = grow(new Random(1), 8);

    static Expression grow(Random random, int depth) {
        if (depth == 0) return random.nextBoolean() ? new Constant(random.nextInt(100)) : x -> x;
        Binary node = switch (random.nextInt(3)) {
            case 0 -> new Sum();
            case 1 -> new Product();
            default -> new ExclusiveOr();
        };
        node.left = grow(random, depth - 1);
        node.right = grow(random, depth - 1);
        return node;
    }

    @Override
    public long getAsLong() {
        long checksum = 0;
        for (int x = 0; x < 800; x++) checksum = checksum * 31 + root.evaluate(x);
        return checksum;
    }
}

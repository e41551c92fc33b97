// Pattern switches over sealed records, and their generated equals: a simplifier of sums.
package kernels;

import java.util.Random;
import java.util.function.LongSupplier;

public final class Patterns implements LongSupplier {
    sealed interface Term {}

    record Literal(int value) implements Term {}

    record Negation(Term operand) implements Term {}

    record Sum(Term left, Term right) implements Term {}

    record Variable(char name) implements Term {}

    private final Term root = grow(new Random(1), 17);

    static Term grow(Random random, int depth) {
        if (depth == 0) return random.nextInt(3) == 0 ? new Variable('x') : new Literal(random.nextInt(3));
        if (random.nextInt(4) == 0) return new Negation(grow(random, depth - 1));
        return new Sum(grow(random, depth - 1), grow(random, depth - 1));
    }

    @Override
    public long getAsLong() {
        return weigh(simplify(root));
    }

    static Term simplify(Term term) {
        return switch (term) {
            case Negation(Negation(Term inner)) -> simplify(inner);
            case Negation(Literal(int value)) -> new Literal(-value);
            case Negation(Term inner) -> new Negation(simplify(inner));
            case Sum(Literal(int a), Literal(int b)) -> new Literal(a + b);
            case Sum(Term left, Negation(Term right)) when left.equals(right) -> new Literal(0);
            case Sum(Term left, Term right) -> new Sum(simplify(left), simplify(right));
            case Literal _, Variable _ -> term;
        };
    }

    static long weigh(Term term) {
        return switch (term) {
            case Literal(int value) -> value;
            case Variable(char name) -> name;
            case Negation(Term inner) -> -weigh(inner);
            case Sum(Term left, Term right) -> 31 * weigh(left) + weigh(right);
        };
    }
}

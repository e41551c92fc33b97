// Switches on patterns, enums and strings.
package startup;

public final class Switches {
    sealed interface Term {}

    record Literal(int value) implements Term {}

    record Operation(Operator operator, Term left, Term right) implements Term {}

    enum Operator { PLUS, TIMES }

    public static void main(String[] args) {
        Term sum = new Operation(operator("+"), new Literal(3), new Literal(4));
        System.out.println(valueOf(new Operation(operator("*"), sum, new Literal(6))));
    }

    static Operator operator(String sign) {
        return switch (sign) {
            case "+" -> Operator.PLUS;
            case "*" -> Operator.TIMES;
            default -> throw new IllegalArgumentException(sign);
        };
    }

    static int valueOf(Term term) {
        return switch (term) {
            case Literal(int value) -> value;
            case Operation(Operator operator, Literal(int value), _) when operator == Operator.TIMES && value == 0 -> 0;
            case Operation(Operator operator, Term left, Term right) -> switch (operator) {
                case PLUS -> valueOf(left) + valueOf(right);
                case TIMES -> valueOf(left) * valueOf(right);
            };
        };
    }
}

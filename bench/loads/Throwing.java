// Exceptions: parses fields of which every other one is bad, twenty frames down, and wraps what is thrown.
package loads;

public final class Throwing {
    static final String[] FIELDS = {"12", "twelve", "345", "3,45"};

    public static void main(String[] args) {
        long checksum = 0;
        for (long i = 120_000L * Integer.parseInt(args[0]); i > 0; i--) checksum += valueOf(FIELDS[(int) (i & 3)]);
        System.out.println(checksum);
    }

    static int valueOf(String field) {
        try {
            return parse(field, 20);
        } catch (IllegalStateException e) {
            return e.getCause().getMessage().length();
        }
    }

    static int parse(String field, int depth) {
        if (depth > 0) return parse(field, depth - 1) + 1;
        try {
            return Integer.parseInt(field);
        } catch (NumberFormatException e) {
            throw new IllegalStateException(e);
        }
    }
}

// Small classes that stand alone, for the fuzzer to start from.
import java.util.function.IntSupplier;
import java.util.function.LongFunction;

class Numbers {
    static double mix(int i, long l, float f) {
        double d = i > 2 ? l / 3.0 : f;
        return (int) (l << i ^ (long) d) % (i + 1) + (short) d + (l < i ? -f : (char) i >>> 1);
    }
}

class Grids {
    static Object fill(int i, long l, Object o, byte[] bytes) {
        long[][] grid = new long[2][3];
        Object[] row = {o, grid, bytes.clone()};
        long sum = grid[1][i & 1] += l;
        return row[i % 3] instanceof byte[] some ? some[i]++ : sum;
    }
}

class Fields implements Cloneable {
    static final long START = 1L << 40;
    static String name = "name";
    final boolean flag;
    volatile double weight;
    Fields link;
    byte small;

    Fields(int i) { flag = i > 0; }

    Object change(int i) throws CloneNotSupportedException {
        link = i == 0 ? this : new Fields(i > 1 ? small++ : name.length());
        link.weight = weight = flag ? START : i;
        return super.clone();
    }
}

class Handlers {
    static int divide(int i, Object o) {
        try {
            if (i == 2) throw new IllegalStateException();
            return ((CharSequence) o).length() / i;
        } catch (ArithmeticException | NullPointerException e) {
            return e.hashCode() & i;
        }
    }
}

class Choices {
    synchronized int choose(int i, String text) {
        CharSequence chosen = switch (i) {
            case 0 -> "zero";
            case 1, 2 -> new StringBuilder(text);
            default -> null;
        };
        return switch (chosen.length()) {
            case 4 -> 1;
            case 1000 -> 2;
            default -> 3;
        };
    }
}

class Loops {
    static long sum(int[] values, Object lock) {
        long sum = 0;
        for (int i = 0; i < values.length; i++) {
            for (int j = i; j > 0; j -= 2) sum += values[j];
            try {
                synchronized (lock) {
                    sum /= new int[] {i}[0];
                }
            } finally {
                sum++;
            }
        }
        return sum;
    }
}

class Lambdas {
    String join(int i, String text) {
        LongFunction<String> function = l -> text + l + i;
        IntSupplier length = function.apply(i)::length;
        return text + length.getAsInt();
    }
}

record Pair(int number, String text) {}

interface Defaults {
    private int hidden() { return 1; }

    default int shown() { return hidden(); }

    static int of(Defaults defaults) { return defaults.shown(); }
}

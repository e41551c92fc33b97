// Writes a random, valid Java program whose output depends only on the seed.
//   Generator <folder> <first seed> <count>      writes Random<seed>.java for each seed, and RandomPrograms.java
//
// Each program calls its methods in phases. A later phase takes branches and loads subclasses that the earlier ones did
// not, so that code compiled on the early profile meets everything that it had assumed away.
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class Generator {
    static final int METHODS = 12;
    /** Roughly how many statements one call of a method may run. */
    static final int BUDGET = 300;

    static final String SUPPORT = """
            static int phase, si; static long sl; static double sd; static Cell escaped;
            static final int[] TABLE = {3, -1, 0, 7, Integer.MIN_VALUE, 64, 31, 2};
            static class Cell {
                int i; long l; double d; float f; byte b; char c; Cell next;
                Cell(int i, long l) { this.i = i; this.l = l; }
                int mix(int x) { return i ^ x; }
                synchronized int bump(int x) { return i += 1000 / (x + 77); }
            }
            static class Early extends Cell { Early(int i) { super(i, 1); } }
            static class Late extends Cell { Late(int i) { super(i, 2); } int mix(int x) { return i - x; } }
            static class Last extends Late { Last(int i) { super(i); } int mix(int x) { return b++ * x; } }
            static class Maker { static Cell late(int i) { return (i & 1) == 0 ? new Late(i) : new Last(i); } }
            record Pair(int a, long b) {}
            static Cell make(int i) { return phase > 1 && i % 3 == 0 ? Maker.late(i) : new Early(i); }
            static int apply(java.util.function.IntUnaryOperator f, int x) { return f.applyAsInt(x); }
            static java.util.function.IntUnaryOperator adder(int n) { return x -> x + n; }
            static int sum(int... xs) { int s = 0; for (int x : xs) s = s * 3 + x; return s; }
            static long digest(Cell c) {
                return c == null ? 5 : c.i + c.l * 3 + c.b + c.c + Double.hashCode(c.d) + Float.hashCode(c.f);
            }
            """;

    final Random random;
    final StringBuilder out = new StringBuilder();
    final int[] costs = new int[METHODS];
    final List<String> counters = new ArrayList<>();
    int method;
    int repeats;
    int names;

    Generator(int seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    public static void main(String[] args) throws IOException {
        Path folder = Files.createDirectories(Path.of(args[0]));
        int first = Integer.parseInt(args[1]), end = first + Integer.parseInt(args[2]);
        for (int seed = first; seed < end; seed++) {
            Files.writeString(folder.resolve("Random" + seed + ".java"), new Generator(seed).program("Random" + seed));
        }
        String calls = IntStream.range(first, end).mapToObj("Random%d.main(a);"::formatted).collect(Collectors.joining());
        Files.writeString(folder.resolve("RandomPrograms.java"),
                "public class RandomPrograms { public static void main(String[] a) { " + calls + " } }\n");
    }

    String program(String name) {
        out.append("public class ").append(name).append(" {\n").append(SUPPORT);
        for (method = 0; method < METHODS; method++) writeMethod();
        out.append("public static void main(String[] args) {\nfor (phase = 0; phase < 4; phase++) {\n");
        for (int each = 0; each < METHODS; each++) {
            out.append("""
                    { long h = 0;
                      for (int n = 0; n < 150; n++) {
                        int x = phase == 0 ? n %% 7 + 1 : phase == 1 ? n - 20 : n * 0x9E3779B9;
                        try { h = h * 31 + m%1$d(x, phase == 3 ? h : n, x / 4.0, n %% 50 == 9 && phase > 2 ? null : make(x)); }
                        catch (RuntimeException e) { h += e.getClass().getName().length(); }
                      }
                      System.out.println("%2$s m%1$d " + h + " " + si + " " + sl + " " + sd + " " + digest(escaped)); }
                    """.formatted(each, name));
        }
        return out.append("}}}\n").toString();
    }

    void writeMethod() {
        repeats = 1;
        out.append("static long m").append(method).append("""
                (int i0, long l0, double d0, Cell c0) {
                int i1 = 1, i2 = i0 * 3, i3 = -7; long l1 = i0, l2 = 11; double d1 = 0.5; float f0 = i0, f1 = 2;
                Cell c1 = new Cell(i0, l0), c2 = new Early(4);
                int[] a0 = new int[9], a1 = {i0, 2, 3}; byte[] bytes = new byte[16]; long[] longs = new long[4];
                """);
        for (int left = 2 + random.nextInt(method % 3 == 0 ? 3 : 9); left > 0; left--) statement(3);
        out.append("return ").append(pick("i0 + i1 * 3 + i2 * 5 + i3 + l0 + l1 * 7 + l2 + Double.hashCode(d0 + d1)",
                "i1 + l1 + Float.hashCode(f0 - f1)"));
        for (String part : List.of("digest(c1)", "c2.l", "a1[1]", "java.util.Arrays.hashCode(a0)", "bytes[3]", "longs[2]")) {
            if (random.nextBoolean()) out.append(" + ").append(part);
        }
        out.append(";\n}\n");
    }

    // Statements.

    void block(int depth) {
        out.append("{\n");
        for (int left = 1 + random.nextInt(3); left > 0; left--) statement(depth - 1);
        out.append("}\n");
    }

    void block(String head, int depth) {
        out.append(head);
        block(depth);
    }

    void statement(int depth) {
        costs[method] += repeats;
        switch (depth > 0 && costs[method] < BUDGET ? random.nextInt(14) : -1) {
            case 0, 1 -> {
                block("if (" + condition(2) + ") ", depth);
                if (random.nextBoolean()) block("else ", depth);
            }
            case 2, 3 -> loop(depth);
            case 4, 5 -> {
                block("try ", depth);
                block("catch (" + pick("RuntimeException", "ArithmeticException", "IndexOutOfBoundsException",
                        "NullPointerException", "IllegalStateException") + " e" + names++ + ") ", depth);
                if (random.nextInt(3) == 0) block("finally ", depth);
            }
            case 6 -> {
                out.append("switch (").append(integer(1)).append(" & 15) {\n");
                int step = 1 + random.nextInt(3);
                for (int key = 0; key < 5 * step; key += step) {
                    block("case " + key + ": ", 1);
                    out.append(pick("break;\n", "break;\n", ""));
                }
                out.append("}\n");
            }
            case 7 -> block("synchronized (" + cell() + ") ", depth);
            default -> out.append(simpleStatement()).append('\n');
        }
    }

    void loop(int depth) {
        String counter = "k" + names++;
        out.append(pick("for (int # = 0; # < a0.length; #++) ", "for (int # = a0.length - 1; # >= 0; #--) ",
                "for (int # = 1; # <= (i0 & 7); #++) ", "for (int # = 0; # < 9; # += 2) ",
                "for (int # = -(phase / 2); # < 3; #++) ", "for (int # = 0; # < (i2 & 7) + phase; #++) ",
                "for (int # = phase < 2 ? 0 : Integer.MAX_VALUE - 3; # > 0; #++) ")
                .replace("#", counter));
        counters.add(counter);
        repeats *= 6;
        block(depth);
        repeats /= 6;
        counters.removeLast();
    }

    String simpleStatement() {
        return choose(() -> intPlace() + pick(" = ", " += ", " ^= ") + integer(3) + ";",
                () -> "i" + random.nextInt(4) + " = " + integer(3) + ";",
                () -> pick("l0", "l1", "l2", "sl", "longs[2]", cell() + ".l") + pick(" = ", " += ") + wide(3) + ";",
                () -> pick("d0", "d1", "sd", cell() + ".d") + " = " + real(3) + ";",
                () -> pick("f0", "f1", cell() + ".f") + " = (float) " + real(2) + ";",
                () -> pick("bytes[" + index() + "]", cell() + ".b", cell() + ".c") + " += " + integer(2) + ";",
                () -> cell() + " = " + newCell() + ";",
                () -> "{ Cell t = " + newCell() + "; t.next = " + cell() + "; if (" + condition(1) + ") t.i += " + integer(2)
                        + "; i1 += t.i + t.next.mix(" + integer(1) + "); }",
                () -> "if (" + rarely() + ") " + pick("escaped = " + cell() + ";", cell() + ".next = " + cell() + ";",
                        "throw new IllegalStateException();", "return " + wide(1) + ";", "a0 = a1;", "c2 = c2.next;"),
                () -> counters.isEmpty() ? "i3++;" : "if (" + condition(1) + ") " + pick("break;", "continue;"),
                () -> pick("System.arraycopy(a0, " + index() + ", " + pick("a0", "a1") + ", 1, 2);", "a1 = a1.clone();",
                        "java.util.Arrays.fill(bytes, (byte) " + integer(1) + ");"));
    }

    // Expressions.

    String cell() {
        return pick("c0", "c1", "c2", "c2");
    }

    String newCell() {
        return choose(() -> "new Cell(" + integer(1) + ", " + wide(1) + ")", () -> "make(" + integer(1) + ")",
                () -> "new Early(" + integer(1) + ")", this::cell);
    }

    String index() {
        if (!counters.isEmpty() && random.nextInt(3) > 0) {
            return "(" + pick(counters) + pick(")", ")", ") & 7", " & 3) + 1", " + phase / 2)", " - phase / 3)");
        }
        return pick("0", "1", "2", "2", "i1 & 7", "i0 & 1", "phase * 3", "(i2 >>> 1) % 3");
    }

    String intPlace() {
        return pick("i1", "i2", "si", cell() + ".i", "a0[" + index() + "]", "a1[" + random.nextInt(3) + "]");
    }

    String rarely() {
        return "phase > " + random.nextInt(3) + " && " + condition(1);
    }

    String condition(int depth) {
        String relation = pick(" < ", " <= ", " == ", " != ", " > ", " >= ");
        return "(" + choose(() -> integer(depth) + relation + integer(depth - 1), () -> "(" + integer(depth) + " & 3) == 0",
                () -> wide(depth) + relation + wide(depth - 1), () -> pick("", "!") + "(" + real(depth) + relation + real(0) + ")",
                () -> cell() + pick(" instanceof Late", " instanceof Early", " == null", " != " + cell()),
                () -> depth <= 0 ? "phase > 1" : condition(depth - 1) + pick(" && ", " || ") + condition(depth - 1)) + ")";
    }

    String integer(int depth) {
        if (depth <= 0) {
            return choose(() -> "i" + random.nextInt(4), this::intPlace, () -> counters.isEmpty() ? "i0" : pick(counters),
                    () -> pick("0", "1", "(-1)", "2", "7", "31", "32", "255", "65536", "(-10)", "Integer.MIN_VALUE", "Integer.MAX_VALUE"));
        }
        Supplier<String> next = () -> integer(depth - 1 - random.nextInt(2));
        Supplier<String> arithmetic = () -> next.get() + operator() + next.get();
        return "(" + choose(arithmetic, arithmetic, arithmetic, arithmetic, () -> next.get() + pick(" / ", " % ") + divisor(),
                () -> pick("(byte) ", "(char) ", "(short) ", "-", "~") + next.get() + " + 0",
                () -> "(int) " + choose(() -> wide(depth - 1), () -> real(depth - 1)),
                () -> condition(depth - 1) + " ? " + next.get() + " : " + next.get(),
                () -> pick("Math.min", "Math.max", "Integer.rotateLeft", "Integer.compare", "sum") + "(" + next.get() + ", " + next.get() + ")",
                () -> pick("Math.abs", "Integer.bitCount", "Integer.numberOfLeadingZeros", "Integer.reverseBytes",
                        "(int) Integer.valueOf", cell() + ".mix", cell() + ".bump") + "(" + next.get() + ")",
                () -> pick("TABLE", "bytes") + "[" + index() + "] + " + pick(cell() + ".b", cell() + ".c", "a0.length"),
                () -> choose(() -> "apply(adder(" + next.get() + "), " + next.get() + ")", () -> "((Early) " + pick("c0", "c0", "c2") + ").i",
                        () -> "new Pair(" + next.get() + ", " + wide(0) + ").hashCode()")) + ")";
    }

    String wide(int depth) {
        if (depth <= 0) {
            return pick("l0", "l1", "l2", "sl", cell() + ".l", "1L", "(-1L)", "0x100000000L", "Long.MIN_VALUE", "Long.MAX_VALUE");
        }
        Supplier<String> next = () -> wide(depth - 1 - random.nextInt(2));
        Supplier<String> arithmetic = () -> next.get() + operator() + choose(next, () -> integer(depth - 1));
        return "(" + choose(arithmetic, arithmetic, () -> next.get() + pick(" / ", " % ") + pick(divisor(), "l2", "10000000019L"),
                () -> "(long) " + choose(() -> integer(depth - 1), () -> real(depth - 1)),
                () -> pick("Math.max", "Math.multiplyHigh") + "(" + next.get() + ", " + next.get() + ")", () -> call(depth)) + ")";
    }

    String call(int depth) {
        int callee = random.nextInt(METHODS);
        if (callee >= method || costs[method] + repeats * costs[callee] > BUDGET) return wide(0);
        costs[method] += repeats * costs[callee];
        return "m" + callee + "(" + integer(depth - 1) + ", " + wide(0) + ", " + real(0) + ", " + newCell() + ")";
    }

    String real(int depth) {
        if (depth <= 0) {
            return pick("d0", "d1", "d0", "f0", "f1", "sd", cell() + ".d", cell() + ".f", "0.1", "(-0.0)", "3f", "1e300", "Double.NaN");
        }
        Supplier<String> next = () -> real(depth - 1 - random.nextInt(2));
        return "(" + choose(() -> next.get() + pick(" + ", " - ", " * ", " / ", " % ") + next.get(), () -> "- " + next.get(),
                () -> pick("(double) ", "(float) ") + choose(() -> integer(depth - 1), () -> wide(depth - 1)),
                () -> pick("Math.sqrt", "Math.abs", "Math.floor", "Math.rint") + "(" + next.get() + ")",
                () -> pick("Math.min", "Math.max") + "(" + next.get() + ", " + next.get() + ")") + ")";
    }

    String operator() {
        return pick(" + ", " + ", " - ", " * ", " & ", " | ", " ^ ", " << ", " >> ", " >>> ");
    }

    String divisor() {
        return pick("(i1 | 1)", "i0", "3", "7", "8", "(-1)", "(-4)", "10", "641", "Integer.MIN_VALUE");
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }

    String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @SafeVarargs
    final String choose(Supplier<String>... choices) {
        return choices[random.nextInt(choices.length)].get();
    }
}

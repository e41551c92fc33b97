// The library methods that compiled code replaces by C++ routines, at every length around their block sizes, past the
// length at which they decline, and with wrong arguments once they are hot.
import static java.nio.charset.StandardCharsets.*;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;

public class JitRoutines {
    static final Random RANDOM = new Random(7);
    static final int HUGE = 600_000;

    static String text(int length, char highest) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = (char) ('a' + i * 7 % 23);
        if (length > 0) chars[RANDOM.nextInt(length)] = highest;
        return new String(chars);
    }

    static long outcome(IntToLongFunction work, int length) {
        try {
            return work.applyAsLong(length);
        } catch (RuntimeException e) {
            return e.getClass().getName().hashCode();
        }
    }

    static void check(String name, IntToLongFunction work) {
        long sum = 0;
        for (int round = 0; round < 1500; round++) sum = sum * 31 + work.applyAsLong(round % 100);
        System.out.println(name + " " + sum + " " + work.applyAsLong(HUGE) + " " + outcome(work, -1));
    }

    static long hash(double value) {
        return Float.floatToIntBits((float) value); // The last bit of a double may differ between VMs.
    }

    public static void main(String[] args) {
        for (char highest : "z\u00e9\u20ac".toCharArray()) {
            check("equals", n -> text(n, highest).equals(text(n, highest)) ? 1 : 0);
            check("compareTo", n -> text(n, highest).compareTo(text(n, highest)));
            check("hashCode", n -> text(n, highest).hashCode());
            check("indexOf char", n -> text(n, highest).indexOf(highest, n / 3) + text(n, 'z').indexOf(0x100 + 'a'));
            check("indexOf text", n -> text(n, highest).indexOf("hov", n / 4 - 2) + text(n, highest).indexOf(""));
            check("toCharArray", n -> Arrays.hashCode(text(n, highest).toCharArray()));
            check("widen", n -> new StringBuilder(text(n, highest)).append('\u20ac').toString().hashCode());
            check("UTF-8", n -> new String(text(n, highest).getBytes(UTF_8), UTF_8).hashCode());
            check("Latin-1", n -> Arrays.hashCode(text(n, highest).getBytes(ISO_8859_1)));
            check("ASCII", n -> US_ASCII.encode(text(n, highest)).hashCode());
        }
        check("mismatch", n -> {
            long[] left = new long[n], right = new long[n];
            if (n % 3 != 0) right[RANDOM.nextInt(n)] = 1L << RANDOM.nextInt(64);
            return Arrays.mismatch(left, right);
        });
        check("signed hashes", n -> {
            byte[] bytes = new byte[n];
            short[] shorts = new short[n];
            RANDOM.nextBytes(bytes);
            for (int i = 0; i < n; i++) shorts[i] = (short) (bytes[i] * 251);
            return Arrays.hashCode(bytes) ^ (long) Arrays.hashCode(shorts) << 32;
        });
        check("fill", n -> {
            int[] ints = n < 0 ? null : new int[n];
            Arrays.fill(ints, -n);
            double[] doubles = new double[n];
            Arrays.fill(doubles, -0.0);
            boolean[] flags = new boolean[n];
            Arrays.fill(flags, true);
            return Arrays.hashCode(ints) + Arrays.hashCode(doubles) + Arrays.hashCode(flags);
        });
        check("overlapping copy", n -> {
            int[] ints = new int[Math.abs(n) + 3];
            for (int i = 0; i < ints.length; i++) ints[i] = i;
            int before = ints[2];
            System.arraycopy(ints, 0, ints, 2, n);
            return before * 1000L + ints[2] + Arrays.hashCode(ints);
        });
        check("copy of references", n -> {
            Object[] source = new Object[Math.abs(n)];
            Arrays.fill(source, n < 0 ? (Object) 1 : "text");
            String[] target = new String[source.length];
            System.arraycopy(source, 0, target, 0, source.length);
            return Arrays.hashCode(target);
        });
        double[] corners = {0, -0.0, 1, -1, 2, 0.5, -3, 1e300, Double.MIN_VALUE, Double.NaN, 1 / 0.0, -1 / 0.0};
        check("pow", n -> hash(Math.pow(corners[RANDOM.nextInt(12)], corners[RANDOM.nextInt(12)])));
        check("exp and log", n -> hash(Math.exp(corners[n % 12])) + hash(Math.log(corners[n % 12])));
        check("angles", n -> hash(Math.sin(corners[n % 12])) + hash(Math.cos(n)) + hash(Math.tan(corners[n % 12])));
    }
}

// Checks that seeded mutations of a real class file are accepted or refused as HotSpot does, with the same error class.
import java.io.InputStream;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

public class LinkFormat {
    /** Has most kinds of constant and attribute. */
    record Victim<T>(@Deprecated T value, List<String> names) implements Supplier<Object> {
        static final long BIG = 1L << 40;
        static final String TEXT = "caf\u00e9";

        @Override public Object get() throws IllegalStateException {
            try {
                return (Supplier<String>) () -> TEXT + names.size() * 2.5;
            } catch (RuntimeException e) {
                return BIG;
            }
        }
    }

    static class Definer extends ClassLoader {
        void define(byte[] file) { defineClass(null, file, 0, file.length); }
    }

    /** The arguments, for looking into a difference: a number of rounds, and anything to print messages too. */
    public static void main(String[] args) throws Exception {
        byte[] original;
        try (InputStream in = LinkFormat.class.getResourceAsStream("LinkFormat$Victim.class")) {
            original = in.readAllBytes();
        }
        Random random = new Random(7);
        int rounds = args.length == 0 ? 1500 : Integer.parseInt(args[0]);
        for (int i = 0; i < rounds; i++) {
            byte[] mutant = original.clone();
            int position = random.nextInt(mutant.length);
            mutant[position] = (byte) random.nextInt(random.nextBoolean() ? 128 : 256);
            String outcome = "accepted";
            try {
                new Definer().define(mutant);
            } catch (LinkageError | SecurityException e) {
                outcome = args.length > 1 ? e.toString().replaceAll("[^ -~]|@\\w+", "") : e.getClass().getSimpleName();
            }
            System.out.println(position + " " + mutant[position] + " " + outcome);
        }
    }
}

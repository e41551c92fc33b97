// Fills the code cache with methods that stay loaded and are never called again, and then makes another one hot.
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

public class FullCodeCache {
    public static class Filler implements IntUnaryOperator {
        @Override public int applyAsInt(int value) {
            return new StringBuilder().append(value).append('/').append(value + 1L).reverse().length();
        }
    }

    static int latecomer(int value) { return value * 31; }

    public static void main(String[] args) throws Exception {
        byte[] bytes = FullCodeCache.class.getResourceAsStream("FullCodeCache$Filler.class").readAllBytes();
        List<IntUnaryOperator> fillers = new ArrayList<>();
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            Class<?> type = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
            fillers.add((IntUnaryOperator) type.getConstructor().newInstance());
            for (int call = 0; call < 1500; call++) fillers.getLast().applyAsInt(call);
        }
        System.gc();
        for (int call = 0; call < 5000; call++) latecomer(fillers.size());
    }
}

import static org.hamcrest.CoreMatchers.hasItem;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assume.assumeTrue;

import java.math.BigInteger;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.Before;
import org.junit.Ignore;
import org.junit.Rule;
import org.junit.Test;
import org.junit.experimental.theories.DataPoints;
import org.junit.experimental.theories.Theories;
import org.junit.experimental.theories.Theory;
import org.junit.rules.TestName;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Runs JUnit on tests of which some fail on purpose. The argument is the number of parameter sets. */
public class UnitTests {
    private static int size;

    @RunWith(Parameterized.class)
    public static class Numbers {
        @Rule public final TestName name = new TestName();
        @Parameterized.Parameter public int number;
        private final TreeMap<Integer, String> digits = new TreeMap<>();

        @Parameterized.Parameters(name = "{0,number,#}")
        public static List<Integer> numbers() {
            return IntStream.range(0, size).boxed().toList();
        }

        @Before
        public void fill() {
            for (int radix = 2; radix <= 36; radix++) digits.put(radix, Integer.toString(number, radix));
        }

        @Test
        public void parsesBack() {
            digits.forEach((radix, text) -> assertEquals(number, new BigInteger(text, radix).intValue()));
        }

        @Test
        public void knowsItsName() {
            assertEquals("knowsItsName[" + number + "]", name.getMethodName());
        }

        @Test
        public void rejectsLetters() {
            assumeTrue(number % 3 == 0);
            assertThrows(NumberFormatException.class, () -> Integer.parseInt(number + "x"));
        }
    }

    @RunWith(Theories.class)
    public static class Division {
        @DataPoints public static final int[] VALUES = {Integer.MIN_VALUE, -7, -1, 0, 3, Integer.MAX_VALUE};

        @Theory
        public void leavesARemainder(int dividend, int divisor) {
            assumeTrue(divisor != 0);
            assertEquals(dividend, dividend / divisor * divisor + dividend % divisor);
        }
    }

    public static class Failures {
        @Test
        public void compares() {
            assertEquals("godwit", "goodwill");
        }

        @Test
        public void matches() {
            assertThat(List.of(1, 2), hasItem(3));
        }

        @Test(expected = IllegalStateException.class)
        public void throwsAnother() {
            int[] none = {};
            none[size]++;
        }

        @Test(timeout = 20)
        public void hangs() throws InterruptedException {
            new CountDownLatch(1).await();
        }

        @Ignore
        @Test
        public void ignored() {
            throw new AssertionError();
        }
    }

    public static void main(String[] args) {
        size = Integer.parseInt(args[0]);
        Result result = JUnitCore.runClasses(Numbers.class, Division.class, Failures.class);
        System.out.printf("%d run, %d skipped, %d ignored%n",
                result.getRunCount(), result.getAssumptionFailureCount(), result.getIgnoreCount());
        result.getFailures().forEach(System.out::println);
    }
}

package overhead;

import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import runner.Ratio;
import runner.Statistics;

public final class StatisticsTests {
    public static void studentsTMatchesTheTables() {
        double[][] table = {{0.95, 1, 12.706}, {0.95, 2, 4.303}, {0.95, 5, 2.571}, {0.99, 10, 3.169}, {0.95, 1000, 1.962}};
        for (double[] row : table) {
            double t = Statistics.studentT(row[0], (int) row[1]);
            assert Math.abs(t - row[2]) < 0.001 : t + " for " + row[2];
        }
    }

    public static void intervalsHoldTheTruthAsOftenAsTheySay() {
        Random random = new Random(1);
        for (int rounds : new int[] {3, 8, 40}) {
            for (int workloads : new int[] {1, 5}) {
                long hits = IntStream.range(0, 2000).filter(_ -> {
                    Ratio ratio = Ratio.geometricMean(IntStream.range(0, workloads).mapToObj(_ -> Ratio.of(
                            DoubleStream.generate(() -> 1.03 * disturbance(random) / disturbance(random)).limit(rounds).toArray())).toList());
                    return ratio.low(0.95) < 1.03 && 1.03 < ratio.high(0.95);
                }).count();
                assert hits > 1860 && hits < 1980 : hits + " of 2000, with " + rounds + " rounds of " + workloads;
            }
        }
    }

    public static void oneRoundGivesNoInterval() {
        Ratio ratio = Ratio.geometricMean(List.of(Ratio.of(new double[] {2}), Ratio.of(new double[] {8})));
        assert Math.abs(ratio.value() - 4) < 1e-9;
        assert Report.change(ratio, 0.95).equals("+300.0% (no useful interval)");
    }

    /** A few percent, and now and then a neighbour who takes the processor. */
    static double disturbance(Random random) {
        return Math.exp(0.03 * random.nextGaussian()) * (random.nextInt(20) == 0 ? 1.3 : 1);
    }
}

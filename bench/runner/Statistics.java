package runner;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Arithmetic on series that have one value for each round. */
public final class Statistics {
    private Statistics() {}

    public static double median(double... values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static double[] ratios(double[] values, double[] baseline) {
        return IntStream.range(0, values.length).mapToDouble(round -> values[round] / baseline[round]).toArray();
    }

    public static double[] geometricMeans(List<double[]> series) {
        return IntStream.range(0, series.getFirst().length)
                .mapToDouble(round -> series.stream().mapToDouble(values -> Math.log(values[round])).sum())
                .map(sum -> Math.exp(sum / series.size())).toArray();
    }
}

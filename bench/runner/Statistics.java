package runner;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Arithmetic on series that have one value for each round. */
public final class Statistics {
    private static final int BISECTIONS = 40;

    private Statistics() {}

    /** Of the values that are finite; NaN if none is. */
    public static double median(double... values) {
        double[] sorted = Arrays.stream(values).filter(Double::isFinite).sorted().toArray();
        if (sorted.length == 0) return Double.NaN;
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

    /** The t for which Student's distribution lies between -t and t with the given probability. */
    public static double studentT(double probability, int degreesOfFreedom) {
        double below = 0, above = Math.PI / 2;
        for (int step = 0; step < BISECTIONS; step++) {
            double middle = (below + above) / 2;
            if (probabilityWithin(middle, degreesOfFreedom) < probability) {
                below = middle;
            } else {
                above = middle;
            }
        }
        return Math.sqrt(degreesOfFreedom) * Math.tan(above);
    }

    // With t = sqrt(n) tan(angle), the density is proportional to cos(angle)^(n-1). Integrating by parts leads from the
    // probability for n to that for n + 2.
    private static double probabilityWithin(double angle, int degreesOfFreedom) {
        double sin = Math.sin(angle), cos = Math.cos(angle);
        boolean odd = degreesOfFreedom % 2 == 1;
        double probability = odd ? 2 / Math.PI * angle : sin;
        double term = odd ? 2 / Math.PI * sin * cos : sin * cos * cos / 2;
        for (int n = odd ? 1 : 2; n < degreesOfFreedom; n += 2) {
            probability += term;
            term *= cos * cos * (n + 1) / (n + 2);
        }
        return probability;
    }
}

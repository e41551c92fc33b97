package runner;

import java.util.Arrays;
import java.util.List;

/**
 * An estimate of the ratio between two configurations, from which an interval follows for any confidence.
 *
 * <p>Each round gives one ratio. The estimate is the mean of their logarithms without the highest and the lowest fifth,
 * so the runs that a neighbour on the machine disturbed do not count. Its error is that of Tukey and McLaughlin, and
 * follows Student's t. The price is that a change which touches under a fifth of the runs is understated.
 */
public record Ratio(double logarithm, double standardError, double degreesOfFreedom) {
    public static final Ratio UNKNOWN = new Ratio(Double.NaN, Double.NaN, 0);

    private static final double TRIMMED_SHARE = 0.2;

    /** Rounds without a positive ratio are left out. One round gives an estimate and an endless interval. */
    public static Ratio of(double[] ratios) {
        double[] logs = Arrays.stream(ratios).map(Math::log).filter(Double::isFinite).sorted().toArray();
        int count = logs.length, cut = (int) (TRIMMED_SHARE * (count - 1)), kept = count - 2 * cut;
        if (count == 0) return UNKNOWN;
        if (count == 1) return new Ratio(logs[0], Double.POSITIVE_INFINITY, 1);

        double[] winsorised = Arrays.stream(logs).map(log -> Math.clamp(log, logs[cut], logs[count - 1 - cut])).toArray();
        double centre = Arrays.stream(winsorised).sum() / count;
        double squares = Arrays.stream(winsorised).map(log -> (log - centre) * (log - centre)).sum();
        return new Ratio(Arrays.stream(logs, cut, count - cut).sum() / kept, Math.sqrt(squares / kept / (kept - 1)), kept - 1);
    }

    /** Of independent estimates. The degrees of freedom are Welch's. */
    public static Ratio geometricMean(List<Ratio> ratios) {
        double sum = 0, variance = 0, welchDivisor = 0;
        for (Ratio ratio : ratios) {
            sum += ratio.logarithm;
            variance += Math.pow(ratio.standardError, 2);
            welchDivisor += Math.pow(ratio.standardError, 4) / ratio.degreesOfFreedom;
        }
        double freedom = variance * variance / welchDivisor;
        return new Ratio(sum / ratios.size(), Math.sqrt(variance) / ratios.size(), Double.isNaN(freedom) ? 1 : freedom);
    }

    public boolean isKnown() {
        return !Double.isNaN(logarithm);
    }

    public double value() {
        return Math.exp(logarithm);
    }

    public Ratio inverse() {
        return new Ratio(-logarithm, standardError, degreesOfFreedom);
    }

    public double low(double confidence) {
        return Math.exp(logarithm - margin(confidence));
    }

    public double high(double confidence) {
        return Math.exp(logarithm + margin(confidence));
    }

    /** Half the width of the two-sided interval, on the logarithmic scale. */
    public double margin(double confidence) {
        return standardError * Statistics.studentT(confidence, (int) Math.max(1, degreesOfFreedom));
    }
}

package overhead;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import overhead.Check.Role;
import runner.Configuration;
import runner.Ratio;
import runner.Results;
import runner.Sample;
import runner.Statistics;
import runner.Table;
import runner.Workload;

/** Lists what the gate checks, for the results of a base and a new build. */
final class Checks {
    /** With fewer events of a type in a round, the mean time of one says little. */
    private static final int EVENTS_TO_TIME = 10;

    /** The time of a rare event changes by a quarter with the mere layout of a build's code, and harms nobody. */
    private static final double LEAST_SHARE_OF_COST = 0.01;

    private final Results results;
    private final Gate.Limits limits;
    private final Configuration base;
    private final Configuration candidate;
    private final double shortestTimeRatio;
    private final List<Check> checks = new ArrayList<>();

    private Checks(Results results, Gate.Limits limits) {
        this.results = results;
        this.limits = limits;
        base = results.baseline();
        candidate = results.others().getFirst();
        shortestTimeRatio = results.workloads().stream().map(workload -> results.ratio(workload, candidate, base, Sample.WALL))
                .filter(ratio -> ratio.high(Gate.CONFIDENCE) < 1).mapToDouble(Ratio::value).min().orElse(1);
    }

    static List<Check> of(Results results, Gate.Limits limits) {
        return new Checks(results, limits).list();
    }

    private List<Check> list() {
        addTime(Figure.WALL, limits.requiresWallTime() ? Role.REQUIRED : Role.INCIDENTAL);
        addTime(Figure.CPU, Role.REQUIRED);
        addFigure(Figure.MEMORY, limits.otherThreshold(), Role.WATCHED);
        addFigure(Figure.PAUSE, limits.otherThreshold(), Role.INCIDENTAL);
        if (!results.samples().getFirst().figures().containsKey(Figure.EVENTS.key)) return checks;

        addFigure(Figure.BYTES, limits.otherThreshold(), Role.INCIDENTAL);
        addLoss(Figure.LOST_BYTES);
        addLoss(Figure.LOST_SAMPLES);
        addCount(Figure.EVENTS.title, sample -> sample.figures().get(Figure.EVENTS.key), limits.threshold(), Role.INCIDENTAL);
        for (String type : Breakdown.EVENTS.namesIn(results)) {
            addCount("count of " + type, sample -> Breakdown.EVENTS.of(type, sample), limits.otherThreshold(), Role.DETAIL);
        }
        Breakdown.COST_SECONDS.namesIn(results).forEach(this::addCost);
        return checks;
    }

    private void addTime(Figure figure, Role role) {
        addFigure(figure, limits.threshold(), role);
        if (results.workloads().size() == 1) return;
        for (Workload workload : results.workloads()) {
            var line = line(figure.title + " of " + workload.name(), results.values(workload, candidate, figure.key),
                    results.values(workload, base, figure.key), figure::format,
                    results.ratio(workload, candidate, base, figure.key));
            checks.add(new Check(line, false, limits.threshold(), role == Role.REQUIRED ? Role.WATCHED : role));
        }
    }

    private void addFigure(Figure figure, double threshold, Role role) {
        Ratio ratio = results.meanRatio(candidate, base, figure.key);
        if (ratio.isKnown()) checks.add(new Check(line(figure.title, typical(candidate, figure), typical(base, figure), figure::format, ratio), false, threshold, role));
    }

    // For each round, the geometric mean over the workloads that have the figure.
    private double[] typical(Configuration configuration, Figure figure) {
        return Statistics.geometricMeans(results.workloads().stream()
                .filter(workload -> results.ratio(workload, candidate, base, figure.key).isKnown())
                .map(workload -> results.values(workload, configuration, figure.key)).toList());
    }

    private void addLoss(Figure figure) {
        double[] now = results.totals(candidate, sample -> sample.figures().get(figure.key));
        double[] before = results.totals(base, sample -> sample.figures().get(figure.key));
        var line = line(figure.title, now, before, figure::format, Ratio.of(countRatios(now, before)));
        checks.add(new Check(line, false, limits.otherThreshold(), Role.INCIDENTAL));
    }

    // Some events come with work and others with time. A faster build has fewer of the second kind and has lost none,
    // so a fall is forgiven as far as a gain in speed explains it.
    private void addCount(String subject, ToDoubleFunction<Sample> count, double threshold, Role role) {
        double[] now = results.totals(candidate, count), before = results.totals(base, count);
        var line = line(subject, now, before, Figure.EVENTS::format, Ratio.of(countRatios(now, before)));
        checks.add(new Check(line, true, 1 - (1 - threshold) * shortestTimeRatio, role));
    }

    private void addCost(String name) {
        ToDoubleFunction<Sample> count = sample -> Breakdown.COST_COUNT.of(name, sample);
        ToDoubleFunction<Sample> seconds = sample -> Breakdown.COST_SECONDS.of(name, sample);
        double[] now = Statistics.ratios(results.totals(candidate, seconds), results.totals(candidate, count));
        double[] before = Statistics.ratios(results.totals(base, seconds), results.totals(base, count));
        Ratio ratio = Ratio.of(Statistics.ratios(now, before));
        double[] shares = Statistics.ratios(results.totals(candidate, seconds), results.totals(candidate, Breakdown.COST_SECONDS::total));
        if (!ratio.isKnown() || Statistics.median(shares) < LEAST_SHARE_OF_COST) return;
        boolean isFrequent = Statistics.median(results.totals(base, count)) >= EVENTS_TO_TIME;
        var line = line("cost of " + name, now, before, each -> Table.number(each * 1e9) + " ns", ratio);
        checks.add(new Check(line, false, limits.otherThreshold(), isFrequent ? Role.WATCHED : Role.DETAIL));
    }

    // With one added to each, so that a count of zero has a ratio.
    private static double[] countRatios(double[] now, double[] before) {
        return Statistics.ratios(Arrays.stream(now).map(count -> count + 1).toArray(),
                Arrays.stream(before).map(count -> count + 1).toArray());
    }

    private Report.Line line(String subject, double[] now, double[] before, DoubleFunction<String> format, Ratio ratio) {
        return new Report.Line(subject, "", format.apply(Statistics.median(now)), format.apply(Statistics.median(before)), ratio, "");
    }
}

package runner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The samples of a trial's whole rounds. The first configuration is the baseline. */
public final class Results {
    private record Cell(Workload workload, Configuration configuration) {}

    private final List<Workload> workloads;
    private final List<Configuration> configurations;
    private final List<Sample> samples = new ArrayList<>();
    private final Map<Cell, List<Sample>> cells = new HashMap<>();
    private int rounds;

    public Results(List<Workload> workloads, List<Configuration> configurations) {
        this.workloads = workloads;
        this.configurations = configurations;
    }

    public void addRound(List<Sample> round) {
        for (Sample sample : round) {
            cells.computeIfAbsent(new Cell(sample.workload(), sample.configuration()), _ -> new ArrayList<>()).add(sample);
        }
        samples.addAll(round);
        rounds++;
    }

    public List<Workload> workloads() {
        return workloads;
    }

    public List<Configuration> configurations() {
        return configurations;
    }

    public Configuration baseline() {
        return configurations.getFirst();
    }

    public List<Configuration> others() {
        return configurations.subList(1, configurations.size());
    }

    public int rounds() {
        return rounds;
    }

    /** In the order in which they were taken. */
    public List<Sample> samples() {
        return Collections.unmodifiableList(samples);
    }

    /** One value for each round. */
    public double[] values(Workload workload, Configuration configuration, ToDoubleFunction<Sample> figure) {
        return cells.get(new Cell(workload, configuration)).stream().mapToDouble(figure).toArray();
    }

    /** One value for each round; NaN where a run lacks the figure. */
    public double[] values(Workload workload, Configuration configuration, String figure) {
        return values(workload, configuration, sample -> sample.figures().getOrDefault(figure, Double.NaN));
    }

    /** For each round, the sum over the workloads. */
    public double[] totals(Configuration configuration, ToDoubleFunction<Sample> figure) {
        double[] totals = new double[rounds];
        for (Workload workload : workloads) {
            double[] values = values(workload, configuration, figure);
            for (int round = 0; round < rounds; round++) totals[round] += values[round];
        }
        return totals;
    }

    public Ratio ratio(Workload workload, Configuration configuration, Configuration reference, String figure) {
        return Ratio.of(Statistics.ratios(values(workload, configuration, figure), values(workload, reference, figure)));
    }

    /** The geometric mean over those workloads that have the figure. */
    public Ratio meanRatio(Configuration configuration, Configuration reference, String figure) {
        return Ratio.geometricMean(workloads.stream().map(workload -> ratio(workload, configuration, reference, figure))
                .filter(Ratio::isKnown).toList());
    }
}

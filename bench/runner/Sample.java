package runner;

import java.util.Map;

/** What one run measured, by the name of each figure. */
public record Sample(Workload workload, Configuration configuration, int round, Map<String, Double> figures) {
    /** The figures that every run has. */
    public static final String WALL = "wallSeconds", CPU = "cpuSeconds", MEMORY = "peakBytes";
}

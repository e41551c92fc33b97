package overhead;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import overhead.Gate.Verdict;
import runner.Configuration;
import runner.Results;
import runner.Sample;
import runner.Workload;

/** The gate's decisions, on samples from a seeded model of a noisy machine. */
public final class GateTests {
    private static final int MOST_ROUNDS = 100;
    private static final String PARK = "jdk.ThreadPark", SAMPLE = "jdk.ExecutionSample";

    public static void aBuildPassesAgainstItself() {
        assert count(Verdict.PASS, "PASS", _ -> {}) >= 19;
    }

    public static void catchesASlowdownOfThreePercent() {
        assert count(Verdict.REGRESSION, "time", run -> scale(run, 1.03, Sample.WALL, Sample.CPU)) >= 19;
    }

    public static void catchesOneEventThatCostsAFifthMore() {
        assert count(Verdict.REGRESSION, "cost of " + PARK, run -> scale(run, 1.2, Breakdown.COST_SECONDS.key(PARK))) >= 19;
    }

    public static void ignoresTheCostOfAnEventThatHardlyCounts() {
        assert count(Verdict.PASS, "PASS", run -> scale(run, 1.5, Breakdown.COST_SECONDS.key(SAMPLE))) >= 19;
    }

    public static void fewerEventsAreNoGain() {
        assert count(Verdict.REGRESSION, "count of " + PARK, run -> {
            scale(run, 0.95, Sample.WALL, Sample.CPU);
            scale(run, 0.5, Breakdown.EVENTS.key(PARK), Figure.EVENTS.key);
        }) == 20;
    }

    public static void moreLossIsARegression() {
        assert count(Verdict.REGRESSION, "bytes of events lost", run -> run.put(Figure.LOST_BYTES.key, 4096.0)) == 20;
    }

    public static void aFasterBuildMayTakeFewerSamples() {
        assert count(Verdict.PASS, "PASS", run -> scale(run, 0.8, Sample.WALL, Sample.CPU, Breakdown.EVENTS.key(SAMPLE))) >= 19;
    }

    public static void saysWhenItCannotTell() {
        Random random = new Random(1);
        assert count(Verdict.CANNOT_TELL, "too noisy", run -> scale(run, Math.exp(random.nextGaussian()), Sample.WALL)) >= 19;
    }

    /** Of twenty comparisons with a new build whose runs are changed so. */
    private static int count(Verdict verdict, String words, Consumer<Map<String, Double>> change) {
        int count = 0;
        for (int seed = 0; seed < 20; seed++) {
            Report.Findings findings = compare(new Random(seed), change);
            System.out.println(String.join("\n", findings.summary()));
            if (findings.verdict() == verdict && findings.summary().toString().contains(words)) count++;
        }
        return count;
    }

    private static Report.Findings compare(Random random, Consumer<Map<String, Double>> change) {
        List<Workload> workloads = Stream.of("a", "b", "c", "d", "e").map(name -> new Workload(name, List.of())).toList();
        Configuration base = new Configuration("base", "java"), candidate = new Configuration("new", "java");
        Results results = new Results(workloads, List.of(base, candidate));
        Gate gate = new Gate(results, new Gate.Limits(0.02, 0.1, true));
        do {
            List<Sample> round = new ArrayList<>();
            for (Workload workload : workloads) {
                Map<String, Double> changed = run(random);
                change.accept(changed);
                round.add(new Sample(workload, base, results.rounds(), run(random)));
                round.add(new Sample(workload, candidate, results.rounds(), changed));
            }
            results.addRound(round);
        } while (results.rounds() < MOST_ROUNDS && !gate.hasSeenEnough());
        return gate.findings();
    }

    private static Map<String, Double> run(Random random) {
        double seconds = 0.2 * StatisticsTests.disturbance(random), samples = Math.rint(seconds * 100);
        Map<String, Double> figures = new HashMap<>(Map.of(Sample.WALL, seconds, Sample.CPU, seconds, Sample.MEMORY, 3e7,
                Figure.EVENTS.key, 1000 + samples, Figure.BYTES.key, 1e5, Figure.LOST_BYTES.key, 0.0, Figure.LOST_SAMPLES.key, 0.0));
        figures.putAll(Map.of(Breakdown.EVENTS.key(PARK), 1000.0, Breakdown.EVENTS.key(SAMPLE), samples,
                Breakdown.COST_COUNT.key(PARK), 1000.0, Breakdown.COST_SECONDS.key(PARK), 2e-4 * StatisticsTests.disturbance(random),
                Breakdown.COST_COUNT.key(SAMPLE), samples, Breakdown.COST_SECONDS.key(SAMPLE), samples * 1e-8));
        return figures;
    }

    private static void scale(Map<String, Double> run, double factor, String... figures) {
        for (String figure : figures) run.put(figure, run.get(figure) * factor);
    }
}

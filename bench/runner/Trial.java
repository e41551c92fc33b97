package runner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs every workload in every configuration, round after round. Each run is a process of its own.
 *
 * <p>Within a round the configurations take turns on a workload in random order, and ratios are formed only within a
 * round. So a machine whose speed drifts, or that favours whoever goes second, still gives fair ratios. A run that
 * fails, or prints something else than the workload's first run did, ends the trial.
 */
public final class Trial {
    /** Adds figures to those of a run that has just ended, from the files that it left. */
    public interface Inspector {
        void inspect(Configuration configuration, Map<String, Double> figures) throws IOException;
    }

    private record FirstRun(Configuration configuration, String[] lines) {}

    private final Meter meter;
    private final Inspector inspector;
    private final Results results;
    private final Map<Workload, FirstRun> firstRuns = new HashMap<>();
    private Pattern varyingLines;

    public Trial(Meter meter, List<Workload> workloads, List<Configuration> configurations, Inspector inspector) {
        this.meter = meter;
        this.inspector = inspector;
        results = new Results(workloads, configurations);
    }

    /** Lines in which the pattern is found may differ from run to run. Null stands for none. */
    public void ignoreLines(Pattern pattern) {
        varyingLines = pattern;
    }

    public Results results() {
        return results;
    }

    /** A round that is checked and not counted. It fills the file cache. */
    public void warmUp(Progress progress) throws IOException, InterruptedException {
        for (Workload workload : results.workloads()) {
            for (Configuration configuration : results.configurations()) run(workload, configuration, progress);
        }
    }

    public void round(Progress progress) throws IOException, InterruptedException {
        List<Sample> samples = new ArrayList<>();
        List<Configuration> order = new ArrayList<>(results.configurations());
        for (Workload workload : results.workloads()) {
            Collections.shuffle(order);
            for (Configuration configuration : order) {
                samples.add(new Sample(workload, configuration, results.rounds(), run(workload, configuration, progress)));
            }
        }
        results.addRound(samples);
    }

    private Map<String, Double> run(Workload workload, Configuration configuration, Progress progress)
            throws IOException, InterruptedException {
        progress.step(workload.name() + " on " + configuration.name());
        try {
            Meter.Run run = meter.run(Stream.concat(configuration.command().stream(), workload.arguments().stream()).toList(),
                    workload.writesFiles() ? Scratch.emptyFolder("work") : Path.of("."));
            String[] lines = Stream.of(run.output().split("\n", -1))
                    .filter(line -> varyingLines == null || !varyingLines.matcher(decoded(line)).find()).toArray(String[]::new);
            checkOutput(firstRuns.computeIfAbsent(workload, _ -> new FirstRun(configuration, lines)), lines);
            inspector.inspect(configuration, run.figures());
            return run.figures();
        } catch (Failure failure) {
            progress.clear();
            throw new Failure(workload.name() + " on " + configuration.name() + ": " + failure.getMessage());
        }
    }

    private static void checkOutput(FirstRun first, String[] actual) {
        int line = Arrays.mismatch(first.lines(), actual);
        if (line < 0) return;
        throw new Failure("line %d of the output differs from the first run's, on %s%n  was: %s%n  now: %s"
                .formatted(line + 1, first.configuration().name(), excerpt(first.lines(), line), excerpt(actual, line)));
    }

    private static String excerpt(String[] lines, int line) {
        if (line >= lines.length) return "(the end of the output)";
        return "%.200s".formatted(decoded(lines[line]));
    }

    private static String decoded(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }
}

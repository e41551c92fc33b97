package overhead;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import runner.Configuration;
import runner.Failure;
import runner.Meter;
import runner.Progress;
import runner.Scratch;
import runner.Trial;

/**
 * godwit-overhead: what does recording cost a program, and has a commit made it worse?
 *
 * <pre>
 *   Options           name VMs, modes and workloads; each VM in each mode is a configuration
 *   runner.Trial      runs them in turns, and RecordingReader adds what each run recorded to its figures
 *   Survey or Gate    turns the samples into ratios, and the gate into a verdict
 *   Report            is printed, and written by Archive and Page
 * </pre>
 */
public final class Main {
    private static final int ERROR = 3;

    private final long startNanos = System.nanoTime();
    private final Options options;
    private final Meter meter;
    private final Path recording;
    private final List<Vm> vms = new ArrayList<>();
    private final Set<Configuration> recorded = new HashSet<>();
    private final Map<Configuration, List<Configuration>> references = new LinkedHashMap<>();

    private Main(Options options) {
        this.options = options;
        meter = new Meter(Duration.ofMillis((long) (options.timeoutSeconds * 1000)));
        recording = Scratch.file("run.jfr");
    }

    public static void main(String[] args) {
        List<String> words = List.of(args);
        int exitCode = ERROR;
        try {
            if (words.stream().takeWhile(word -> !word.equals("--")).anyMatch(word -> word.matches("--help|-h"))) {
                System.out.print(Options.HELP.formatted(Loads.names()));
                exitCode = 0;
            } else {
                exitCode = new Main(new Options(words)).run();
            }
        } catch (Failure failure) {
            System.err.println("godwit-overhead: " + failure.getMessage());
        } catch (IOException e) {
            System.err.println("godwit-overhead: " + e);
        } catch (Throwable e) {
            // Left to the launcher, it would give the exit code of a regression.
            e.printStackTrace();
        }
        System.exit(exitCode);
    }

    private int run() throws IOException, InterruptedException {
        Report report = options.stored != null ? Archive.read(options.stored) : measure();
        System.out.print(report.text());
        if (options.json != null) Files.writeString(options.json, Archive.of(report));
        if (options.html != null) Files.writeString(options.html, Page.of(report));
        return report.question().isGate() ? report.findings().verdict().exitCode : 0;
    }

    private Report measure() throws IOException, InterruptedException {
        Origin origin = Origin.now(meter);
        for (var vm : options.vms.entrySet()) vms.add(Vm.identify(vm.getKey(), vm.getValue(), meter));
        configure();
        Trial trial = new Trial(meter, options.workloads, List.copyOf(references.keySet()), (configuration, figures) -> {
            if (recorded.contains(configuration)) RecordingReader.consume(recording, figures);
        });
        trial.ignoreLines(options.varyingLines);
        var limits = new Gate.Limits(options.threshold, options.otherThreshold, !options.cpuTimeSuffices);
        takeRounds(trial, options.isGate ? new Gate(trial.results(), limits)::hasSeenEnough : () -> false);
        return Report.of(origin, vms, trial.results(), new Question(options.isGate, limits, references));
    }

    // A configuration is compared with the earlier modes of its VM, or else with its own mode on the first VM.
    private void configure() {
        for (Vm vm : vms) {
            List<Configuration> earlier = new ArrayList<>();
            for (Mode mode : options.modes) {
                Configuration configuration = configurationOf(vm, mode);
                List<Configuration> candidates = new ArrayList<>(earlier);
                if (vm != vms.getFirst()) candidates.add(configurationOf(vms.getFirst(), mode));
                references.put(configuration, candidates);
                if (mode.recording() != null) recorded.add(configuration);
                earlier.add(configuration);
            }
        }
    }

    private Configuration configurationOf(Vm vm, Mode mode) {
        String name = options.modes.size() == 1 ? vm.name() : vms.size() == 1 ? mode.name() : vm.name() + " " + mode.name();
        return mode.on(vm, name, recording);
    }

    // One round is taken whatever the budget, and another only if it is likely to fit.
    private void takeRounds(Trial trial, BooleanSupplier hasSeenEnough) throws IOException, InterruptedException {
        Progress progress = new Progress();
        if (options.warmsUp) trial.warmUp(progress.at("warming up"));
        double start = elapsedSeconds();
        for (int round = 1; round <= options.rounds; round++) {
            trial.round(progress.at("%d s, round %d".formatted((long) elapsedSeconds(), round)));
            double now = elapsedSeconds();
            if (now + (now - start) / round > options.budgetSeconds || hasSeenEnough.getAsBoolean()) break;
        }
        progress.clear();
    }

    private double elapsedSeconds() {
        return (System.nanoTime() - startNanos) / 1e9;
    }
}

// Runs suites on Godwit and on the HotSpot that runs this class, and prints the results as ratios.
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import runner.Arguments;
import runner.Configuration;
import runner.Failure;
import runner.Meter;
import runner.Progress;
import runner.Results;
import runner.Statistics;
import runner.Table;
import runner.Trial;
import runner.Workload;

public class Runner {
    final Meter meter = new Meter(Duration.ofMinutes(10));
    final List<Configuration> known = Suites.configurations(meter.scratch("last.jfr"));
    final Suites suites = new Suites();

    // Null or 0 leaves the choice to each suite.
    String suiteNames;
    String workloadNames;
    String configurationNames;
    int rounds;

    Runner() throws IOException {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Runner runner = new Runner();
        try {
            if (List.of(args).contains("--help")) {
                runner.printHelp();
            } else {
                runner.read(new Arguments(List.of(args)));
                runner.measureAll();
            }
        } catch (Failure failure) {
            System.err.println("bench: " + failure.getMessage());
            System.exit(1);
        }
    }

    void printHelp() throws IOException {
        System.out.printf("""
                scripts/bench [option...]
                  --suites=A,B      only these suites
                  --workloads=A,B   only these workloads
                  --configs=A,B     in place of each suite's own; the first is the baseline
                  --rounds=N        measurements of each workload in each configuration
                  --warm-up=MS      before each measurement of a kernel (%d)
                  --measure=MS      length of each measurement of a kernel (%d)
                Suites:
                """, suites.warmUpMillis, suites.measuredMillis);
        for (Suites.Suite suite : suites.all()) {
            System.out.printf("  %-18s%d rounds on %s%n%20s%s%n", suite.name(), suite.rounds(), suite.configurations(),
                    "", String.join(",", suite.workloads().stream().map(Workload::name).toList()));
        }
        System.out.println("Configurations:");
        for (Configuration each : known) System.out.printf("  %-18s%s%n", each.name(), String.join(" ", each.command()));
    }

    void read(Arguments arguments) {
        while (arguments.hasNext()) {
            switch (arguments.nextOption()) {
                case "--suites" -> suiteNames = arguments.value();
                case "--workloads" -> workloadNames = arguments.value();
                case "--configs" -> configurationNames = arguments.value();
                case "--rounds" -> rounds = arguments.count();
                case "--warm-up" -> suites.warmUpMillis = arguments.count();
                case "--measure" -> suites.measuredMillis = arguments.count();
                default -> throw arguments.unknown();
            }
        }
    }

    void measureAll() throws IOException, InterruptedException {
        List<Suites.Suite> chosen =
                suiteNames == null ? suites.all() : Arguments.choose(suiteNames, suites.all(), Suites.Suite::name);
        List<String> names =
                chosen.stream().flatMap(suite -> suite.workloads().stream()).map(Workload::name).distinct().toList();
        List<String> wanted = workloadNames == null ? names : Arguments.choose(workloadNames, names, name -> name);
        for (Suites.Suite suite : chosen) {
            var workloads = suite.workloads().stream().filter(workload -> wanted.contains(workload.name())).toList();
            if (workloads.isEmpty()) continue;
            Results results = measure(suite, workloads);
            for (Suites.Column column : suite.columns()) print(suite, column, results);
        }
    }

    Results measure(Suites.Suite suite, List<Workload> workloads) throws IOException, InterruptedException {
        String names = configurationNames == null ? suite.configurations() : configurationNames;
        Trial trial = new Trial(meter, workloads, Arguments.choose(names, known, Configuration::name), (_, _) -> {});
        Progress progress = new Progress();
        int count = rounds == 0 ? suite.rounds() : rounds;
        for (int round = 1; round <= count; round++) {
            trial.round(progress.at(suite.name() + ", round " + round + " of " + count));
        }
        progress.clear();
        return trial.results();
    }

    static void print(Suites.Suite suite, Suites.Column column, Results results) {
        String baseline = results.baseline().name();
        Table table = new Table(1);
        table.add(row("", baseline + " " + column.unit(), results, Configuration::name));
        for (Workload workload : results.workloads()) {
            double[] own = Arrays.stream(results.values(workload, results.baseline(), column.figure()))
                    .map(value -> value / column.unitSize()).toArray();
            table.add(row(workload.name(), spread(own), results, other -> spread(ratios(results, column, workload, other))));
        }
        table.add(row("geometric mean", "", results, other -> spread(Statistics.geometricMeans(
                results.workloads().stream().map(workload -> ratios(results, column, workload, other)).toList()))));
        System.out.printf("%s: %s over %s, %s is better. The median of %d rounds (lowest-highest)%n%n%s%n", suite.name(),
                column.title(), baseline, column.asSpeed() ? "more" : "less", results.rounds(), table);
    }

    static double[] ratios(Results results, Suites.Column column, Workload workload, Configuration other) {
        double[] own = results.values(workload, other, column.figure());
        double[] baseline = results.values(workload, results.baseline(), column.figure());
        return column.asSpeed() ? Statistics.ratios(baseline, own) : Statistics.ratios(own, baseline);
    }

    static List<String> row(String title, String baseline, Results results, Function<Configuration, String> cell) {
        List<String> row = new ArrayList<>(List.of(title, baseline));
        results.others().forEach(other -> row.add(cell.apply(other)));
        return row;
    }

    static String spread(double[] values) {
        var range = Arrays.stream(values).summaryStatistics();
        return "%s (%s-%s)".formatted(Table.number(Statistics.median(values)), Table.number(range.getMin()),
                Table.number(range.getMax()));
    }
}

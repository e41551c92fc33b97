package runner;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** scripts/bench: runs suites on Godwit and on the HotSpot that runs this class, and prints the results as ratios. */
public final class Bench {
    private final Meter meter = new Meter(Duration.ofMinutes(10));
    private final List<Suite> suites = new ArrayList<>();
    private final List<Configuration> added = new ArrayList<>();
    private Pace pace = new Pace(600, 400);

    // Null or 0 leaves the choice to each suite.
    private String suiteNames;
    private String workloadNames;
    private String configurationNames;
    private int rounds;

    private Bench() throws IOException, ReflectiveOperationException {
        for (Class<?> suite : Build.classesIn("suites")) suites.add((Suite) suite.getConstructor().newInstance());
    }

    public static void main(String[] args) throws IOException, InterruptedException, ReflectiveOperationException {
        Bench bench = new Bench();
        try {
            if (List.of(args).contains("--help")) {
                bench.printHelp();
            } else {
                bench.read(new Arguments(List.of(args)));
                bench.measureAll();
            }
        } catch (Failure failure) {
            System.err.println("bench: " + failure.getMessage());
            System.exit(1);
        }
    }

    private void printHelp() throws IOException {
        System.out.printf("""
                scripts/bench [option...]
                  --suites=A,B         only these suites
                  --workloads=A,B      only these workloads; a * stands for anything
                  --configs=A,B        in place of each suite's own; the first is the baseline
                  --vm=NAME=COMMAND    a further configuration: a launcher and its options
                  --rounds=N           measurements of each workload in each configuration
                  --warm-up=MS         before each measurement of a kernel (%d)
                  --measure=MS         length of each measurement of a kernel (%d)
                Suites:
                """, pace.warmUpMillis(), pace.measuredMillis());
        for (Suite suite : suites) {
            System.out.printf("  %-18s%d rounds on %s%n%20s%s%n", suite.name(), suite.rounds(),
                    suite.configurations().stream().map(Configuration::name).collect(joining(",")), "",
                    suite.workloads(pace).stream().map(Workload::name).collect(joining(",")));
        }
        System.out.println("Configurations for any suite:");
        for (Configuration each : Vms.ALL) System.out.printf("  %-18s%s%n", each.name(), String.join(" ", each.command()));
    }

    private void read(Arguments arguments) {
        while (arguments.hasNext()) {
            switch (arguments.nextOption()) {
                case "--suites" -> suiteNames = arguments.value();
                case "--workloads" -> workloadNames = arguments.value();
                case "--configs" -> configurationNames = arguments.value();
                case "--vm" -> added.add(arguments.namedCommand());
                case "--rounds" -> rounds = arguments.count();
                case "--warm-up" -> pace = new Pace(arguments.count(), pace.measuredMillis());
                case "--measure" -> pace = new Pace(pace.warmUpMillis(), arguments.count());
                default -> throw arguments.unknown();
            }
        }
    }

    private void measureAll() throws IOException, InterruptedException {
        Map<Suite, List<Workload>> chosen = new LinkedHashMap<>();
        for (Suite suite : suiteNames == null ? suites : Arguments.choose(suiteNames, suites, Suite::name)) {
            chosen.put(suite, suite.workloads(pace));
        }
        List<String> names = chosen.values().stream().flatMap(List::stream).map(Workload::name).distinct().toList();
        List<String> wanted = workloadNames == null ? names : Arguments.choose(workloadNames, names, name -> name);
        for (Suite suite : chosen.keySet()) {
            var workloads = chosen.get(suite).stream().filter(workload -> wanted.contains(workload.name())).toList();
            if (workloads.isEmpty()) continue;
            Results results = measure(suite, workloads);
            for (Column column : suite.columns()) print(suite, column, results);
        }
    }

    private List<Configuration> configurationsOf(Suite suite) {
        List<Configuration> own = Stream.concat(suite.configurations().stream(), added.stream()).toList();
        if (configurationNames == null) return own;
        return Arguments.choose(configurationNames, Stream.concat(own.stream(), Vms.ALL.stream()).toList(), Configuration::name);
    }

    private Results measure(Suite suite, List<Workload> workloads) throws IOException, InterruptedException {
        Trial trial = new Trial(meter, workloads, configurationsOf(suite), (_, _) -> {});
        Progress progress = new Progress();
        int count = rounds == 0 ? suite.rounds() : rounds;
        for (int round = 1; round <= count; round++) {
            trial.round(progress.at(suite.name() + ", round " + round + " of " + count));
        }
        progress.clear();
        return trial.results();
    }

    private static void print(Suite suite, Column column, Results results) {
        String baseline = results.baseline().name();
        Table table = new Table(1);
        table.add(row("", baseline + " " + column.unit(), results, Configuration::name));
        results.workloads().stream()
                .filter(workload -> Double.isFinite(Statistics.median(results.values(workload, results.baseline(), column.figure()))))
                .collect(groupingBy(Workload::group, LinkedHashMap::new, toList()))
                .forEach((group, workloads) -> addGroup(table, column, results, group, workloads));
        if (table.rows().size() == 1) return;
        System.out.printf("%s: %s over %s, %s is better. The median of %d rounds (lowest-highest)%n%n%s%n", suite.name(),
                column.title(), baseline, column.asSpeed() ? "more" : "less", results.rounds(), table);
    }

    private static void addGroup(Table table, Column column, Results results, String group, List<Workload> workloads) {
        for (Workload workload : workloads) {
            double[] own = Arrays.stream(results.values(workload, results.baseline(), column.figure()))
                    .map(value -> value / column.unitSize()).toArray();
            table.add(row(workload.name(), spread(own), results, other -> spread(ratios(results, column, workload, other))));
        }
        table.add(row(group + "geometric mean", "", results, other -> spread(Statistics.geometricMeans(
                workloads.stream().map(workload -> ratios(results, column, workload, other)).toList()))));
    }

    private static double[] ratios(Results results, Column column, Workload workload, Configuration other) {
        double[] own = results.values(workload, other, column.figure());
        double[] baseline = results.values(workload, results.baseline(), column.figure());
        return column.asSpeed() ? Statistics.ratios(baseline, own) : Statistics.ratios(own, baseline);
    }

    private static List<String> row(String title, String baseline, Results results, Function<Configuration, String> cell) {
        List<String> row = new ArrayList<>(List.of(title, baseline));
        results.others().forEach(other -> row.add(cell.apply(other)));
        return row;
    }

    private static String spread(double[] values) {
        if (values.length == 1) return Table.number(values[0]);
        var range = Arrays.stream(values).summaryStatistics();
        return "%s (%s-%s)".formatted(Table.number(Statistics.median(values)), Table.number(range.getMin()),
                Table.number(range.getMax()));
    }
}

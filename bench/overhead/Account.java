package overhead;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import runner.Configuration;
import runner.Results;
import runner.Sample;
import runner.Statistics;
import runner.Table;
import runner.Workload;

/**
 * What the recorder says that it cost in one configuration, the dearest entry first. Counts, bytes and seconds are
 * those of one run of each workload, and a share is that of the process's CPU time.
 */
record Account(Configuration configuration, List<Entry> entries, List<Share> shares) {
    record Entry(String name, double count, double bytes, double seconds) {}

    record Share(Workload workload, double share) {}

    private static final int ENTRIES_SHOWN = 12;

    /** Of those configurations that kept one. */
    static List<Account> allOf(Results results) {
        return results.configurations().stream().map(configuration -> of(results, configuration))
                .filter(account -> !account.entries.isEmpty()).toList();
    }

    private static Account of(Results results, Configuration configuration) {
        ToDoubleFunction<ToDoubleFunction<Sample>> mean =
                figure -> Arrays.stream(results.totals(configuration, figure)).sum() / results.rounds();
        List<Entry> entries = Breakdown.COST_SECONDS.namesIn(results).stream()
                .map(name -> new Entry(name, mean.applyAsDouble(sample -> Breakdown.COST_COUNT.of(name, sample)),
                        mean.applyAsDouble(sample -> Breakdown.COST_BYTES.of(name, sample)),
                        mean.applyAsDouble(sample -> Breakdown.COST_SECONDS.of(name, sample))))
                .filter(entry -> entry.seconds > 0).sorted(Comparator.comparingDouble(Entry::seconds).reversed()).toList();
        ToDoubleFunction<Sample> share = sample -> Breakdown.COST_SECONDS.total(sample) / sample.figures().get(Sample.CPU);
        return new Account(configuration, entries, results.workloads().stream()
                .map(workload -> new Share(workload, Statistics.median(results.values(workload, configuration, share))))
                .toList());
    }

    /** The geometric mean of the factors by which the workloads were slowed, less one. */
    double share() {
        return Math.expm1(shares.stream().mapToDouble(each -> Math.log1p(each.share)).sum() / shares.size());
    }

    String title() {
        return "The recorder's own account for " + configuration.name();
    }

    String summary() {
        List<String> parts = shares.stream().map(each -> each.workload.name() + " " + Report.percent(each.share)).toList();
        return "by its own account the recorder took " + Report.percent(share()) + " of the CPU time"
                + (parts.size() > 1 ? " (" + String.join(", ", parts) + ")" : "");
    }

    /** The dearest entries, and one for all the rest. */
    List<Entry> shown() {
        if (entries.size() <= ENTRIES_SHOWN + 1) return entries;
        List<Entry> rest = entries.subList(ENTRIES_SHOWN, entries.size());
        Entry others = new Entry(rest.size() + " others", rest.stream().mapToDouble(Entry::count).sum(),
                rest.stream().mapToDouble(Entry::bytes).sum(), rest.stream().mapToDouble(Entry::seconds).sum());
        return Stream.concat(entries.stream().limit(ENTRIES_SHOWN), Stream.of(others)).toList();
    }

    Table table() {
        Table table = new Table(1);
        table.add(List.of("", "count", "bytes", "ms", "ns each"));
        for (Entry entry : shown()) {
            table.add(List.of(entry.name, Figure.EVENTS.format(entry.count), Figure.EVENTS.format(entry.bytes),
                    Table.number(entry.seconds * 1e3), Table.number(entry.seconds * 1e9 / entry.count)));
        }
        return table;
    }
}

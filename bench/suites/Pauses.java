// How long the collector holds the program up, by each VM's own recording, on the allocation patterns of bench/heap.
package suites;

import heap.Bulk;
import java.util.List;
import java.util.stream.Stream;
import runner.Column;
import runner.Pace;
import runner.Workload;

public final class Pauses extends Collector {
    @Override
    public List<Workload> workloads(Pace pace) {
        Workload sleepers = churn("2000-threads/Changing", "Changing", 400, 2000);
        Workload bulk = Workload.of("128MB-arrays/Bulk", Bulk.class, 128).withOptions("-Xmx2g");
        return Stream.concat(patterns(0), Stream.of(sleepers, bulk)).toList();
    }

    @Override
    public List<Column> columns() {
        return List.of(new Column("Longest pause", "pause", "ms", 1e6, false),
                new Column("Longest time to safepoint", "toSafepoint", "ms", 1e6, false),
                new Column("Allocation stalls in all", "stalled", "ms", 1e6, false),
                new Column("Longest gap between ticks", "gap", "ms", 1e6, false));
    }
}

// A dump of old-object samples with their paths to roots, over leaks of 10 and 100 million objects.
package suites;

import heap.Dump;
import java.util.List;
import java.util.stream.Stream;
import runner.Column;
import runner.Configuration;
import runner.Pace;
import runner.Suite;
import runner.Vms;
import runner.Workload;

public final class Leaks implements Suite {
    @Override
    public List<Workload> workloads(Pace pace) {
        return Stream.of(10, 100).flatMap(millions -> Stream.of("List", "Array", "Map", "Loaders")
                .map(shape -> Workload.of(millions + "M/" + shape, Dump.class, shape, millions * 1_000_000)
                        .withOptions("-Xmx" + millions * 80 + "m"))).toList();
    }

    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.HOTSPOT, Vms.GODWIT_UNRECORDED);
    }

    @Override
    public List<Column> columns() {
        return List.of(new Column("Time to stop and dump", "dump", "ms", 1e6, false),
                new Column("Longest gap between ticks", "gap", "ms", 1e6, false),
                new Column("Share of samples with a root", "rooted", "%", 0.01, false));
    }
}

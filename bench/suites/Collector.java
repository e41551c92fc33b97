// The collector's throughput and footprint, on the allocation patterns of bench/heap.
package suites;

import heap.Churn;
import java.util.List;
import java.util.stream.Stream;
import runner.Column;
import runner.Configuration;
import runner.Pace;
import runner.Suite;
import runner.Vms;
import runner.Workload;

public class Collector implements Suite {
    /** Each pattern at each size of live set, in a heap three and a half times as large. */
    static Stream<Workload> patterns(Object... further) {
        return Stream.of(50, 400, 4000).flatMap(megabytes -> Stream.of("ShortLived", "Changing", "BigArrays", "DeepList")
                .map(pattern -> churn(megabytes + "MB/" + pattern, pattern, megabytes, further)));
    }

    static Workload churn(String name, String pattern, int megabytes, Object... further) {
        Object[] arguments = Stream.concat(Stream.of(pattern, megabytes), Stream.of(further)).toArray();
        return Workload.of(name, Churn.class, arguments).withOptions("-Xmx" + megabytes * 7 / 2 + "m");
    }

    @Override
    public List<Workload> workloads(Pace pace) {
        return patterns().toList();
    }

    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.C1, Vms.GODWIT_UNRECORDED);
    }

    @Override
    public List<Column> columns() {
        return List.of(new Column("Cold speed", "cold", "ms", 1e6, true), new Column("Warm speed", "warm", "ms", 1e6, true),
                Column.MEMORY, new Column("Longest gap between ticks", "gap", "ms", 1e6, false));
    }
}

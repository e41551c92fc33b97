// What one event of the program's own costs, with the writing of it.
package suites;

import events.Committing;
import java.util.List;
import runner.Column;
import runner.Configuration;
import runner.Pace;
import runner.Suite;
import runner.Vms;
import runner.Workload;

public final class Events implements Suite {
    @Override
    public List<Workload> workloads(Pace pace) {
        return List.of(
                Workload.of("numbers", Committing.class, "numbers", 1, 20_000_000, true),
                Workload.of("numbers-2-threads", Committing.class, "numbers", 2, 20_000_000, true),
                Workload.of("numbers-to-file", Committing.class, "numbers", 1, 10_000_000, false)
                        .withOptions("-Xlog:jfr+startup=off", "-XX:StartFlightRecording:filename=events.jfr")
                        .writingFiles(),
                Workload.of("timed", Committing.class, "timed", 1, 10_000_000, true),
                Workload.of("text", Committing.class, "text", 1, 10_000_000, true),
                Workload.of("stack", Committing.class, "stack", 1, 500_000, true),
                Workload.of("stack-2-threads", Committing.class, "stack", 2, 500_000, true),
                Workload.of("disabled", Committing.class, "disabled", 1, 200_000_000, true),
                Workload.of("absent", Committing.class, "absent", 1, 200_000_000, true));
    }

    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.HOTSPOT, Vms.GODWIT_UNRECORDED);
    }

    @Override
    public List<Column> columns() {
        return List.of(new Column("Wall time for each event", "nanos", "ns", 1, false),
                new Column("The process's CPU time for each event", "cpuNanos", "ns", 1, false));
    }
}

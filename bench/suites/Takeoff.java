// What a recording adds to the time of the shortest program.
package suites;

import java.util.List;
import runner.Column;
import runner.Configuration;
import runner.Pace;
import runner.Suite;
import runner.Vms;
import runner.Workload;
import startup.Hello;

public final class Takeoff implements Suite {
    @Override
    public List<Workload> workloads(Pace pace) {
        return List.of(Workload.of("Hello", Hello.class));
    }

    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.HOTSPOT, Vms.HOTSPOT_RECORDED, Vms.GODWIT_UNRECORDED, Vms.GODWIT);
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.WALL, Column.CPU);
    }

    @Override
    public int rounds() {
        return 11;
    }
}

// A whole run in which a million virtual threads are parked at once.
package suites;

import java.util.List;
import runner.Configuration;
import runner.Pace;
import runner.Suite;
import runner.Vms;
import runner.Workload;
import threads.MillionParked;

public final class Million implements Suite {
    @Override
    public List<Workload> workloads(Pace pace) {
        return List.of(Workload.of("MillionParked", MillionParked.class).withOptions("-Xmx3g"));
    }

    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.C1, Vms.GODWIT);
    }
}

// Whole runs of the short programs in bench/startup.
package suites;

import java.io.IOException;
import java.util.List;
import runner.Build;
import runner.Configuration;
import runner.Pace;
import runner.Suite;
import runner.Vms;
import runner.Workload;

public final class Startup implements Suite {
    @Override
    public List<Workload> workloads(Pace pace) throws IOException {
        return Build.classesIn("startup").stream().map(main -> Workload.of(main.getSimpleName(), main).writingFiles()).toList();
    }

    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.HOTSPOT, Vms.GODWIT_UNRECORDED, Vms.GODWIT);
    }

    @Override
    public int rounds() {
        return 9;
    }
}

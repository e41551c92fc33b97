// Whole runs of the real programs in tests/workloads, on small and large jobs.
package suites;

import java.io.IOException;
import java.util.List;
import runner.Build;
import runner.Configuration;
import runner.Pace;
import runner.Suite;
import runner.Vms;
import runner.Workload;

public final class Programs implements Suite {
    @Override
    public List<Workload> workloads(Pace pace) throws IOException {
        return Build.realPrograms().stream().filter(job -> !job.group().equals("long/")).toList();
    }

    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.C1_UNSHARED, Vms.GODWIT, Vms.HOTSPOT);
    }
}

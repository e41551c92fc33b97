// Switching between threads, and locking.
package suites;

import java.util.List;
import runner.Column;
import runner.Configuration;
import runner.Pace;
import runner.Suite;
import runner.Vms;
import runner.Workload;
import threads.ContendedLocking;
import threads.MonitorHandOff;
import threads.QueueHandOff;
import threads.UncontendedLocking;
import threads.Yielding;

public final class Threads implements Suite {
    @Override
    public List<Workload> workloads(Pace pace) {
        return List.of(pace.kernel(MonitorHandOff.class), pace.kernel(MonitorHandOff.PlatformHandOff.class),
                pace.kernel(QueueHandOff.class), pace.kernel(Yielding.class), pace.kernel(UncontendedLocking.class),
                pace.kernel(ContendedLocking.class), pace.kernel(ContendedLocking.PlatformContention.class));
    }

    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.C1, Vms.GODWIT);
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.SPEED);
    }
}

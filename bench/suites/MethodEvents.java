// A small, hot method under an agent that has MethodEntry and MethodExit on.
package suites;

import agents.SmallCalls;
import java.util.List;
import runner.Build;
import runner.Column;
import runner.Configuration;
import runner.Pace;
import runner.Suite;
import runner.Vms;
import runner.Workload;

public final class MethodEvents implements Suite {
    static final String AGENT = "-agentpath:" + Build.FOLDER.resolve("libcounting_agent.so");

    @Override
    public List<Workload> workloads(Pace pace) {
        return List.of(pace.kernel(SmallCalls.class).withOptions(AGENT + "=on"));
    }

    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.HOTSPOT, Vms.GODWIT_UNRECORDED);
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.SPEED);
    }
}

// The kernels, with and without an agent that has a profiler's capabilities and no event on.
package suites;

import java.util.List;
import runner.Configuration;
import runner.Vms;

public final class IdleAgent extends Kernels {
    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.GODWIT_UNRECORDED, Vms.GODWIT_UNRECORDED.with("godwit-agent", MethodEvents.AGENT));
    }
}

// What -XX:+CountInvocations costs on the kernels.
package suites;

import java.util.List;
import runner.Configuration;
import runner.Vms;

public final class Counting extends Kernels {
    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.GODWIT_UNRECORDED, Vms.GODWIT_UNRECORDED.with("counting", "-XX:+CountInvocations"));
    }
}

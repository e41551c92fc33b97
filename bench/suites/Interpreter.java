// The same kernels, interpreted.
package suites;

import java.util.List;
import runner.Configuration;
import runner.Vms;

public final class Interpreter extends Kernels {
    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.HOTSPOT_INT, Vms.GODWIT_INT);
    }
}

// Peak speed: the kernels of bench/kernels, warmed up, with the recorder on.
package suites;

import java.io.IOException;
import java.util.List;
import java.util.function.LongSupplier;
import runner.Build;
import runner.Column;
import runner.Configuration;
import runner.Pace;
import runner.Suite;
import runner.Vms;
import runner.Workload;

public class Kernels implements Suite {
    @Override
    public List<Workload> workloads(Pace pace) throws IOException {
        return Build.classesIn("kernels").stream().map(kernel -> pace.kernel(kernel.asSubclass(LongSupplier.class))).toList();
    }

    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.C1, Vms.GODWIT, Vms.C2);
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.SPEED);
    }
}

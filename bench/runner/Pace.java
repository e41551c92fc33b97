package runner;

import java.util.function.LongSupplier;

/** How long a kernel is warmed up and then measured. */
public record Pace(int warmUpMillis, int measuredMillis) {
    /** The kernel is a public class whose result is a checksum. */
    public Workload kernel(Class<? extends LongSupplier> kernel) {
        return Workload.of(kernel.getSimpleName(), Measure.class, kernel.getName(), warmUpMillis, measuredMillis)
                .withOptions("-Xmx512m");
    }
}

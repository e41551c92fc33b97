// A million calls of a small method under method-timing, so that a millisecond is a nanosecond a call.
package suites;

import java.util.List;
import java.util.function.LongSupplier;
import runner.Column;
import runner.Configuration;
import runner.Pace;
import runner.Suite;
import runner.Vms;
import runner.Workload;

public final class Timing implements Suite {
    private static final String FILTER = "method-timing=suites.Timing$TimedCalls::step";

    public static final class TimedCalls implements LongSupplier {
        @Override
        public long getAsLong() {
            long value = 0;
            for (int i = 0; i < 1_000_000; i++) value = step(value);
            return value;
        }

        static long step(long value) {
            return value * 31 + 7;
        }
    }

    @Override
    public List<Workload> workloads(Pace pace) {
        return List.of(pace.kernel(TimedCalls.class));
    }

    @Override
    public List<Configuration> configurations() {
        return List.of(Vms.recording("hotspot-timing", Vms.HOTSPOT, FILTER),
                Vms.recording("godwit-timing", Vms.GODWIT_UNRECORDED, FILTER));
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.SPEED);
    }
}

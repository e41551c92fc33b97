// What the load barrier's test and branch cost: kernels that allocate little, without a collector.
package suites;

import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import runner.Column;
import runner.Configuration;
import runner.Pace;
import runner.Suite;
import runner.Vms;
import runner.Workload;

public final class Barrier implements Suite {
    @Override
    public List<Workload> workloads(Pace pace) {
        return Stream.of(Chasing.class, kernels.Dispatch.class, kernels.Matrices.class, kernels.StackMachine.class)
                .map(pace::kernel).toList();
    }

    @Override
    public List<Configuration> configurations() {
        Configuration barrier = Vms.GODWIT_UNRECORDED.with("barrier", "-XX:+UseEpsilonGC");
        return List.of(barrier, barrier.with("no-barrier", "-XX:-UseLoadBarrier"));
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.SPEED);
    }

    /** The worst case: little but loads of references, all from the nearest cache. */
    public static final class Chasing implements LongSupplier {
        private record Node(int value, Node next) {}

        private final Node[] heads = new Node[500];

        public Chasing() {
            for (int i = 0; i < heads.length; i++) heads[i] = new Node(i, new Node(-2 * i, null));
        }

        @Override
        public long getAsLong() {
            long sum = 0;
            for (int pass = 0; pass < 1000; pass++) {
                for (Node head : heads) sum += head.next.value;
            }
            return sum;
        }
    }
}

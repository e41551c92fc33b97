// Lambdas and stream pipelines over records.
package kernels;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public final class Streams implements LongSupplier {
    record Order(int id, int customer, long cents) {}

    private final List<Order> orders =
            IntStream.range(0, 10_000).mapToObj(id -> new Order(id, id * 31 % 257, id * 7919L % 10_000)).toList();

    @Override
    public long getAsLong() {
        Map<Integer, Long> spent = orders.stream()
                .filter(order -> order.cents() > 1000)
                .collect(Collectors.groupingBy(Order::customer, Collectors.summingLong(Order::cents)));
        long dearest = orders.stream()
                .filter(order -> order.id() % 8 == 0)
                .sorted(Comparator.comparingLong(Order::cents).reversed())
                .limit(100)
                .mapToLong(Order::id)
                .reduce(0, (sum, id) -> sum * 31 + id);
        long squares = IntStream.range(0, 20_000).filter(n -> n % 3 != 0).mapToLong(n -> (long) n * n).sum();
        return spent.hashCode() + dearest + squares;
    }
}

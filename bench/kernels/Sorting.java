// The library's sorts on primitives and with comparators, a priority queue and a tree map.
package kernels;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongSupplier;

public final class Sorting implements LongSupplier {
    record Task(String name, int priority) {}

    private final int[] numbers = new Random(5).ints(5000).toArray();
    private final List<Task> tasks = Arrays.stream(numbers).limit(1500).mapToObj(n -> new Task("t" + n, n & 15)).toList();

    @Override
    public long getAsLong() {
        int[] sorted = numbers.clone();
        Arrays.sort(sorted);
        var ordered = new ArrayList<>(tasks);
        ordered.sort(Comparator.comparingInt(Task::priority).thenComparing(Task::name));
        var heap = new PriorityQueue<Integer>();
        var byName = new TreeMap<String, Task>();
        for (Task task : tasks) {
            heap.add(task.name().hashCode());
            byName.put(task.name(), task);
        }
        long checksum = sorted[100] + ordered.get(100).name().hashCode() + byName.ceilingKey("t5").hashCode();
        while (!heap.isEmpty()) checksum = checksum * 31 + heap.poll();
        return checksum;
    }
}

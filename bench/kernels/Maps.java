// Collections and boxing: counting in a HashMap, ordering in a TreeMap, sorting a list.
package kernels;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongSupplier;

public final class Maps implements LongSupplier {
    private final int[] keys = new Random(1).ints(20_000, 0, 4000).toArray();

    @Override
    public long getAsLong() {
        Map<Integer, Integer> counts = new HashMap<>();
        for (int key : keys) counts.put(key, counts.getOrDefault(key, 0) + 1);
        List<Long> weights = new ArrayList<>();
        for (var entry : new TreeMap<>(counts).entrySet()) weights.add((long) entry.getKey() * entry.getValue());
        weights.sort(null);
        return weights.hashCode();
    }
}

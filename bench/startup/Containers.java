// The common collections: lists, maps, sets and queues.
package startup;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;

public final class Containers {
    public static void main(String[] args) {
        List<Integer> numbers = new ArrayList<>();
        for (int i = 0; i < 1000; i++) numbers.add(i * i % 37);
        Map<Integer, Integer> counts = new HashMap<>();
        for (int number : numbers) counts.put(number, counts.getOrDefault(number, 0) + 1);
        System.out.println(new TreeMap<>(counts).headMap(10));
        System.out.println(new ArrayDeque<>(new LinkedHashSet<>(numbers)).reversed());
        System.out.println(new PriorityQueue<>(numbers).peek());
        Collections.sort(numbers);
        System.out.println(numbers.getLast());
    }
}

// Lambdas, method references and a stream.
package startup;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

public final class Lambdas {
    public static void main(String[] args) {
        int shortest = 4 + args.length;
        Function<String, String> shout = ((Function<String, String>) String::strip).andThen(String::toUpperCase);
        List<String> birds = List.of("godwit ", "knot", " curlew", "ruff", "dunlin", "whimbrel");
        System.out.println(birds.stream().map(shout).filter(bird -> bird.length() > shortest)
                .sorted(Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()))
                .collect(Collectors.joining(", ")));
        System.out.println(birds.stream().mapToInt(String::length).sum());
    }
}

package runner;

import java.util.List;

/**
 * A program to measure, as the arguments that follow a launcher's options.
 *
 * <p>It must print the same on every run, apart from lines like {@code @figure pause 0.25}, by which it reports a
 * measurement of its own.
 */
public record Workload(String name, List<String> arguments) {
    public Workload(String name, String... arguments) {
        this(name, List.of(arguments));
    }
}

package runner;

import java.util.List;
import java.util.stream.Stream;

/**
 * A program to measure, as the arguments that follow a launcher's options.
 *
 * <p>It must print the same on every run, apart from lines like {@code @figure pause 0.25}, by which it reports a
 * measurement of its own. If it writes files, each run starts in an empty folder.
 */
public record Workload(String name, List<String> arguments, boolean writesFiles) {
    public Workload(String name, List<String> arguments) {
        this(name, arguments, false);
    }

    /** A class of bench/ that has a main method. It may be nested in its suite. */
    public static Workload of(String name, Class<?> main, Object... arguments) {
        return new Workload(name, Stream.concat(Stream.of("-cp", Build.CLASSES, main.getName()), Stream.of(arguments))
                .map(String::valueOf).toList());
    }

    public Workload withOptions(String... options) {
        return new Workload(name, Stream.concat(Stream.of(options), arguments.stream()).toList(), writesFiles);
    }

    public Workload writingFiles() {
        return new Workload(name, arguments, true);
    }

    /** What comes before a slash in the name. Each group has a mean of its own. */
    public String group() {
        return name.substring(0, name.indexOf('/') + 1);
    }
}

package runner;

import java.util.List;
import java.util.stream.Stream;

/** A way to run Java programs: a launcher and its options. */
public record Configuration(String name, List<String> command) {
    public Configuration(String name, String... command) {
        this(name, List.of(command));
    }

    /** The same launcher under another name, with further options. */
    public Configuration with(String newName, String... options) {
        return new Configuration(newName, Stream.concat(command.stream(), Stream.of(options)).toList());
    }
}

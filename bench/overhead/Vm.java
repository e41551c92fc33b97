package overhead;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import runner.Failure;
import runner.Meter;

/** A launcher with its options, and what it is. The commit is null for a launcher outside any git work tree. */
record Vm(String name, List<String> command, String version, String commit) {
    static Vm identify(String name, List<String> command, Meter meter) throws IOException, InterruptedException {
        try {
            String version = meter.run(Stream.concat(command.stream(), Stream.of("--version")).toList()).output();
            Path folder = Path.of(command.getFirst()).getParent();
            return new Vm(name, command, version.strip(), folder == null ? null : Origin.commitAt(folder, meter));
        } catch (Failure failure) {
            throw new Failure("the launcher of " + name + " does not work: " + failure.getMessage());
        }
    }

    boolean isGodwit() {
        return version.contains("Godwit");
    }
}

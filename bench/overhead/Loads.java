package overhead;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import runner.Arguments;
import runner.Build;
import runner.Workload;

/** The built-in suite: the programs of bench/loads, and on request the real programs of tests/workloads. */
final class Loads {
    /** The time of the others depends on how their threads meet, by far more than a gate's threshold. */
    static final String STEADY = "Allocating,Throwing";

    private Loads() {}

    static String names() throws IOException {
        return loads(1).stream().map(Workload::name).collect(joining(","));
    }

    /** The loads, if the names are null. */
    static List<Workload> choose(String names, int size) throws IOException {
        if (names == null) return loads(size);
        return Arguments.choose(names, Stream.concat(loads(size).stream(), Build.realPrograms().stream()).toList(), Workload::name);
    }

    // A small heap is soon reused. Fresh pages cost a virtual machine very different times from run to run.
    private static List<Workload> loads(int size) throws IOException {
        return Build.classesIn("loads").stream().map(load -> Workload.of(load.getSimpleName(), load, size).withOptions("-Xmx64m")).toList();
    }
}

// What scripts/bench can measure, and on what. To add a suite, write a method like kernels() and list it in all().
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import runner.Configuration;
import runner.Meter;
import runner.Workload;

final class Suites {
    static final String CLASSES = Meter.BUILD.resolve("bench").toString();

    /**
     * One table of a suite's results: a figure of the runs, of which less is better, in a unit of the given size. As
     * a speed it is shown as the baseline's over the other's, and otherwise the other way up.
     */
    record Column(String title, String figure, String unit, double unitSize, boolean asSpeed) {}

    /** The first of the configurations, which are names with commas, is the baseline. */
    record Suite(String name, List<Workload> workloads, String configurations, int rounds, List<Column> columns) {}

    int warmUpMillis = 600;
    int measuredMillis = 400;

    List<Suite> all() throws IOException {
        return List.of(kernels("kernels", "c1,godwit,c2"), kernels("interpreter", "hotspot-int,godwit-int"));
    }

    static List<Configuration> configurations(Path recording) {
        var godwit = new Configuration("godwit-unrecorded", Meter.BUILD.resolve("godwit").toString());
        var hotspot = new Configuration("hotspot", Path.of(System.getProperty("java.home"), "bin", "java").toString());
        var c2 = hotspot.with("c2", "-XX:+UseZGC");
        var c1 = c2.with("c1", "-XX:TieredStopAtLevel=1");
        return List.of(godwit.with("godwit", "-XX:StartFlightRecording:filename=" + recording), godwit,
                godwit.with("godwit-int", "-Xint"), c2.with("hotspot-int", "-Xint"), c1,
                c1.with("c1-unshared", "-Xshare:off"), c2, hotspot);
    }

    Suite kernels(String name, String configurations) throws IOException {
        List<Workload> workloads = classesIn("kernels").stream().map(kernel -> new Workload(kernel, "-Xmx512m", "-cp",
                CLASSES, "Measure", kernel, String.valueOf(warmUpMillis), String.valueOf(measuredMillis))).toList();
        return new Suite(name, workloads, configurations, 3, List.of(new Column("Speed", "nanos", "ms", 1e6, true)));
    }

    static List<String> classesIn(String folder) throws IOException {
        try (var files = Files.list(Path.of(CLASSES, folder))) {
            return files.map(file -> file.getFileName().toString().replace(".class", ""))
                    .filter(name -> !name.contains("$")).sorted().toList();
        }
    }
}

package runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the build has made. */
public final class Build {
    /** It holds the meter and Godwit's launcher. */
    public static final Path FOLDER = Path.of(System.getProperty("godwit.build"));
    public static final Path CLASSES = FOLDER.resolve("bench");

    private Build() {}

    /** The top-level classes of a folder of bench/, by name. */
    public static List<Class<?>> classesIn(String folder) throws IOException {
        try (var files = Files.list(CLASSES.resolve(folder))) {
            return files.map(file -> file.getFileName().toString().replace(".class", ""))
                    .filter(name -> !name.contains("$")).sorted()
                    .<Class<?>>map(name -> Class.forName(Build.class.getModule(), folder + "." + name)).toList();
        }
    }

    /** The jobs of tests/workloads, with names like small/javac; none if the tests were not configured. */
    public static List<Workload> realPrograms() throws IOException {
        Path list = FOLDER.resolve("workloads.txt");
        if (!Files.exists(list)) return List.of();
        return Files.readAllLines(list).stream().map(line -> List.of(line.split("\t")))
                .map(fields -> new Workload(fields.get(1) + "/" + fields.get(0), fields.subList(2, fields.size()), true))
                .sorted((one, other) -> other.group().compareTo(one.group())).toList();
    }
}

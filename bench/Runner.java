// Runs the kernels on Godwit and on the HotSpot that runs this class, and prints their speeds as ratios.
//
// Every measurement has a JVM of its own. Within a round the configurations take turns on each kernel, and a ratio is
// formed only within a round, so that a machine whose speed drifts still gives fair ratios.
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

public class Runner {
    static final Path CLASSES = Path.of(System.getProperty("java.class.path"));
    static final int PATIENCE_SECONDS = 120;

    static final class Failure extends Exception {
        private static final long serialVersionUID = 1;

        Failure(String message) {
            super(message);
        }
    }

    record Cell(String kernel, String configuration, int round) {}

    final Map<String, List<String>> commands = new LinkedHashMap<>();
    final List<String> allKernels;
    final Map<String, String> checksums = new HashMap<>();
    final Map<Cell, Long> nanos = new HashMap<>();

    List<String> kernels;
    List<String> configurations = List.of("hotspot-int", "godwit-int", "godwit", "c1", "c2");
    int rounds = 3;
    int warmUpMillis = 600;
    int measuredMillis = 400;

    Runner(String godwit) throws IOException {
        String hotspot = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        commands.put("godwit", List.of(godwit, "-XX:StartFlightRecording:filename=" + CLASSES.resolve("last.jfr")));
        commands.put("godwit-unrecorded", List.of(godwit));
        commands.put("godwit-int", List.of(godwit, "-Xint"));
        commands.put("hotspot-int", List.of(hotspot, "-Xint"));
        commands.put("c1", List.of(hotspot, "-XX:+UseZGC", "-XX:TieredStopAtLevel=1"));
        commands.put("c2", List.of(hotspot, "-XX:+UseZGC"));
        commands.put("hotspot", List.of(hotspot));
        try (var files = Files.list(CLASSES.resolve("kernels"))) {
            allKernels = files.map(file -> file.getFileName().toString().replace(".class", ""))
                    .filter(name -> !name.contains("$")).sorted().toList();
        }
        kernels = allKernels;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Runner runner = new Runner(args[0]);
        List<String> options = List.of(args).subList(1, args.length);
        if (options.contains("--help")) {
            runner.printHelp();
            return;
        }
        try {
            for (String option : options) runner.apply(option);
            runner.measureAll();
            runner.printTable();
        } catch (Failure failure) {
            System.err.println("bench: " + failure.getMessage());
            System.exit(1);
        }
    }

    void printHelp() {
        System.out.printf("""
                scripts/bench [option...]
                  --kernels=A,B     of %s
                  --configs=A,B     the first is the baseline (%s)
                  --rounds=N        measurements of each kernel in each configuration (%d)
                  --warm-up=MS      before each measurement (%d)
                  --measure=MS      length of each measurement (%d)
                Configurations:
                """, String.join(",", allKernels), String.join(",", configurations), rounds, warmUpMillis,
                measuredMillis);
        commands.forEach((name, command) -> System.out.printf("  %-18s%s%n", name, String.join(" ", command)));
    }

    void apply(String option) throws Failure {
        int equals = option.indexOf('=');
        String value = option.substring(equals + 1);
        switch (option.substring(0, equals + 1)) {
            case "--kernels=" -> kernels = choose(value, allKernels);
            case "--configs=" -> configurations = choose(value, commands.keySet());
            case "--rounds=" -> rounds = positive(value);
            case "--warm-up=" -> warmUpMillis = positive(value);
            case "--measure=" -> measuredMillis = positive(value);
            default -> throw new Failure("unknown option " + option + "; try --help");
        }
    }

    static List<String> choose(String names, Collection<String> known) throws Failure {
        List<String> chosen = List.of(names.split(",", -1));
        for (String name : chosen) {
            if (!known.contains(name)) throw new Failure("'" + name + "' is not one of " + known);
        }
        return chosen;
    }

    static int positive(String number) throws Failure {
        if (!number.matches("[1-9][0-9]{0,8}")) throw new Failure("'" + number + "' is not a positive number");
        return Integer.parseInt(number);
    }

    void measureAll() throws IOException, InterruptedException, Failure {
        for (int round = 0; round < rounds; round++) {
            System.err.println("Round " + (round + 1) + " of " + rounds);
            for (String kernel : kernels) {
                for (int turn = 0; turn < configurations.size(); turn++) {
                    measure(new Cell(kernel, configurations.get((turn + round) % configurations.size()), round));
                }
            }
        }
    }

    void measure(Cell cell) throws IOException, InterruptedException, Failure {
        List<String> command = new ArrayList<>(commands.get(cell.configuration()));
        command.addAll(List.of("-Xmx512m", "-cp", CLASSES.toString(), "Measure", cell.kernel(),
                String.valueOf(warmUpMillis), String.valueOf(measuredMillis)));
        String[] result = run(command).split(" ");
        String first = checksums.putIfAbsent(cell.kernel(), result[0]);
        if (first != null && !first.equals(result[0])) {
            throw new Failure(cell.kernel() + " gave the checksum " + result[0] + " on " + cell.configuration()
                    + " but " + first + " on " + configurations.getFirst());
        }
        nanos.put(cell, Long.parseLong(result[1]));
    }

    String run(List<String> command) throws IOException, InterruptedException, Failure {
        Path output = CLASSES.resolve("last.stdout"), errors = CLASSES.resolve("last.stderr");
        Process jvm =
                new ProcessBuilder(command).redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
        boolean ended = jvm.waitFor(PATIENCE_SECONDS + (warmUpMillis + measuredMillis) / 1000, TimeUnit.SECONDS);
        if (!ended) jvm.destroyForcibly();
        if (!ended || jvm.exitValue() != 0) {
            throw new Failure(String.join(" ", command) + (ended ? " ended with " + jvm.exitValue() : " did not end")
                    + "\n" + Files.readString(errors));
        }
        return Files.readString(output).strip();
    }

    void printTable() {
        String baseline = configurations.getFirst();
        List<String> others = configurations.subList(1, configurations.size());
        System.out.printf("Speed over %s: the median of %d rounds (lowest-highest)%n%n", baseline, rounds);
        printRow("", baseline + " ms", others);
        for (String kernel : kernels) {
            printRow(kernel, spread(round -> nanos.get(new Cell(kernel, baseline, round)) / 1e6),
                    others.stream().map(other -> spread(round -> speed(kernel, other, round))).toList());
        }
        printRow("geometric mean", "", others.stream().map(other -> spread(round -> meanSpeed(other, round))).toList());
    }

    double speed(String kernel, String configuration, int round) {
        return (double) nanos.get(new Cell(kernel, configurations.getFirst(), round))
                / nanos.get(new Cell(kernel, configuration, round));
    }

    double meanSpeed(String configuration, int round) {
        return Math.exp(kernels.stream().mapToDouble(kernel -> Math.log(speed(kernel, configuration, round))).sum()
                / kernels.size());
    }

    String spread(IntToDoubleFunction valueInRound) {
        double[] values = IntStream.range(0, rounds).mapToDouble(valueInRound).toArray();
        Arrays.sort(values);
        double median = (values[(rounds - 1) / 2] + values[rounds / 2]) / 2;
        String number = median < 10 ? "%.2f" : "%.1f";
        return String.format(Locale.ROOT, "# (#-#)".replace("#", number), median, values[0], values[rounds - 1]);
    }

    static void printRow(String title, String baseline, List<String> others) {
        System.out.printf("%-16s%21s", title, baseline);
        for (String other : others) System.out.printf("%21s", other);
        System.out.println();
    }
}

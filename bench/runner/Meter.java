package runner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Runs one process at a time through meter.cpp. */
public final class Meter {
    private static final Pattern FIGURE = Pattern.compile("(?m)^@figure (\\S+) (-?\\d+(?:\\.\\d+)?(?:E-?\\d+)?)\n");
    private static final int ERROR_TAIL_BYTES = 2000;

    /** The output has one char for each byte, and lacks the lines that report figures. */
    public record Run(String output, Map<String, Double> figures) {}

    private final Duration patience;

    public Meter(Duration patience) {
        this.patience = patience;
    }

    public Run run(List<String> command) throws IOException, InterruptedException {
        return run(command, Path.of("."));
    }

    public Run run(List<String> command, Path folder) throws IOException, InterruptedException {
        Path usage = Scratch.file("usage"), output = Scratch.file("stdout"), errors = Scratch.file("stderr");
        List<String> metered = new ArrayList<>(List.of(Build.FOLDER.resolve("godwit-meter").toString(), usage.toString()));
        metered.addAll(command);
        Process process = new ProcessBuilder(metered).directory(folder.toFile()).redirectInput(new File("/dev/null"))
                .redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
        if (!process.waitFor(patience)) {
            endRuns();
            throw new Failure(String.join(" ", command) + "\ndid not end in " + patience.toSeconds() + " s");
        }
        if (process.exitValue() != 0) {
            throw new Failure(String.join(" ", command) + "\nended with exit code " + process.exitValue()
                    + tail(output) + tail(errors));
        }

        String[] used = Files.readString(usage).split(" ");
        Map<String, Double> figures = new HashMap<>();
        String printed = FIGURE.matcher(Files.readString(output, ISO_8859_1)).replaceAll(line -> {
            figures.put(line.group(1), Double.valueOf(line.group(2)));
            return "";
        });
        figures.put(Sample.WALL, Long.parseLong(used[0]) / 1e9);
        figures.put(Sample.CPU, Long.parseLong(used[1]) / 1e9);
        figures.put(Sample.MEMORY, Double.valueOf(used[2]));
        return new Run(printed, figures);
    }

    private static String tail(Path file) throws IOException {
        try (var in = Files.newInputStream(file)) {
            in.skipNBytes(Math.max(0, Files.size(file) - ERROR_TAIL_BYTES));
            return ("\n" + new String(in.readAllBytes(), UTF_8)).stripTrailing();
        }
    }

    static void endRuns() {
        ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroyForcibly);
    }
}

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** One process on Godwit that records into the test's folder, where it also starts. */
final class Run {
    static final Path FOLDER = Path.of(System.getProperty("folder"));
    static final Path FILE = FOLDER.resolve("out.jfr");

    static final Map<String, String> environment = new HashMap<>();

    final Process process;
    String out;
    String err;

    private Run(List<String> prefix, String parameters, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(prefix);
        command.add(System.getProperty("godwit"));
        if (parameters != null) command.add("-XX:StartFlightRecording" + parameters);
        command.addAll(List.of("-Djava.io.tmpdir=" + FOLDER, "-cp",
                System.getProperty("java.class.path") + File.pathSeparator + System.getProperty("samples")));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(FOLDER.toFile());
        builder.environment().putAll(environment);
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    /** The parameters are all that follows the option's name. With null there is no option. */
    static Run startExactly(String parameters, String... arguments) throws IOException {
        return new Run(List.of(), parameters, arguments);
    }

    static Run start(String parameters, String... arguments) throws IOException {
        return startExactly(":filename=out.jfr," + parameters, arguments);
    }

    /** A write past the limit fails, as it would on a full disk. */
    static Run startWithFileLimit(int bytes, String parameters, String... arguments) throws IOException {
        return new Run(List.of("sh", "-c", "ulimit -f " + bytes / 512 + " && exec \"$@\"", "sh"),
                ":filename=out.jfr," + parameters, arguments);
    }

    /** Runs to a normal end, and gives the events in the order of their times. */
    static List<RecordedEvent> record(String parameters, String... arguments) throws Exception {
        start(parameters, arguments).finish(0);
        return read(FILE);
    }

    /** A line of input is what ends a workload that waits. */
    Run finish(int exitCode) throws Exception {
        try (var input = process.getOutputStream()) {
            input.write('\n');
        } catch (IOException e) {
            // It has ended already.
        }
        out = new String(process.getInputStream().readAllBytes());
        err = new String(process.getErrorStream().readAllBytes());
        assert process.waitFor() == exitCode : "exit code " + process.exitValue() + "\n" + out + err;
        return this;
    }

    static List<RecordedEvent> read(Path file) throws IOException {
        List<RecordedEvent> events = new ArrayList<>(RecordingFile.readAllEvents(file));
        events.sort(Comparator.comparing(RecordedEvent::getStartTime));
        return events;
    }

    static List<byte[]> chunks() throws IOException {
        byte[] bytes = Files.readAllBytes(FILE);
        List<byte[]> chunks = new ArrayList<>();
        for (int start = 0; start < bytes.length; start += chunks.getLast().length) {
            chunks.add(Arrays.copyOfRange(bytes, start, start + (int) ByteBuffer.wrap(bytes).getLong(start + 8)));
        }
        return chunks;
    }

    /** What the JDK's jfr tool prints for the recording. */
    static String jfr(String... arguments) throws Exception {
        return tool("jfr", Stream.concat(Stream.of(arguments), Stream.of(FILE.toString())));
    }

    /** Waits until the workload has printed a line. */
    String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c; (c = process.getInputStream().read()) != '\n' && c != -1; ) line.append((char) c);
        return line.toString();
    }

    /** What jcmd prints for a command to this process, whether or not that fails. */
    String jcmd(String command) throws Exception {
        Process tool = new ProcessBuilder(System.getProperty("java.home") + "/bin/jcmd", "" + process.pid(), command)
                .redirectErrorStream(true).start();
        return new String(tool.getInputStream().readAllBytes());
    }

    private static String tool(String name, Stream<String> arguments) throws Exception {
        List<String> command = Stream.concat(Stream.of(System.getProperty("java.home") + "/bin/" + name), arguments).toList();
        Process tool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String text = new String(tool.getInputStream().readAllBytes());
        assert tool.waitFor() == 0 : text;
        return text;
    }

    static List<String> files() throws IOException {
        try (var paths = Files.walk(FOLDER)) {
            return paths.filter(Files::isRegularFile).map(path -> FOLDER.relativize(path).toString()).sorted().toList();
        }
    }

    static void emptyFolder() throws IOException {
        Files.createDirectories(FOLDER);
        try (var paths = Files.walk(FOLDER)) {
            for (Path path : paths.skip(1).sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        }
    }
}

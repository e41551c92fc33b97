package overhead;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import runner.Build;
import runner.Sample;
import runner.Scratch;

/** godwit-overhead as a user runs it. */
public final class CommandTests {
    private static final Path STORED = Path.of(System.getProperty("sources"), "version1.json");

    public static void reportsEveryFigureInEveryView() throws Exception {
        String table = measure(0, "work", "--rounds=2", "--json=out.json", "--html=out.html");
        for (String view : List.of(table, read("out.json"), read("out.html"))) {
            assertHas(view, "Wall time", "CPU time", "Peak memory", "Longest pause", "Events written", "Bytes written",
                    "default / off", "profile / off", "profile / default", "by its own account");
        }
        Report stored = Archive.read(Scratch.file("out.json"));
        assert stored.results().samples().size() == 6;
        assert stored.vms().getFirst().isGodwit() && stored.origin().cores() > 0;
        for (Sample sample : stored.results().samples()) {
            assert sample.figures().get(Sample.MEMORY) > 1e6;
            assert Breakdown.COST_COUNT.of("jdk.GarbageCollection", sample) <= Breakdown.EVENTS.of("jdk.GarbageCollection", sample);
            assert Breakdown.COST_SECONDS.total(sample) > 0 != sample.configuration().name().equals("off");
            assert sample.figures().containsKey("events/jdk.GarbageCollection") != sample.configuration().name().equals("off");
        }
        assert table.endsWith(run(0, "show", "out.json"));
    }

    public static void setsHotSpotBesideGodwit() throws Exception {
        assertHas(measure(0, "work", "--rounds=1", "--vm=godwit", "--vm=hotspot", "--modes=off,default"),
                "godwit default / godwit off", "hotspot default / hotspot off", "hotspot off / godwit off");
    }

    public static void takesASettingsFile() throws Exception {
        Files.writeString(Scratch.file("my, own.jfc"), """
                <configuration version="2.0">
                  <event name="jdk.GarbageCollection"><setting name="enabled">true</setting></event>
                </configuration>
                """);
        measure(0, "work", "--rounds=1", "--no-warm-up", "--jfc=my, own.jfc", "--json=out.json");
        List<String> types = Breakdown.EVENTS.namesIn(Archive.read(Scratch.file("out.json")).results());
        assert types.contains("jdk.GarbageCollection") && !types.contains("jdk.GCPhasePause") : types;
    }

    public static void namesStayTextAndSecretsStayOut() throws Exception {
        String name = "<img 'x'>\"&\\%s é";
        measure(0, "work", "--rounds=1", "--flags", name + "=-Ddb.password=hunter2", "--json=out.json", "--html=out.html");
        assertHas(read("out.html"), "&lt;img &#39;x&#39;&gt;&quot;&amp;\\%s é");
        assert !read("out.html").contains("<img") && !(read("out.html") + read("out.json")).contains("hunter2");
        assert Archive.read(Scratch.file("out.json")).results().others().getFirst().name().equals(name);
    }

    public static void aFailedRunIsAnErrorAndNoSample() throws Exception {
        assertHas(measure(3, "fail", "--json=out.json"), "exit code 1", "planted");
        assertHas(measure(3, "vary", "--json=out.json"), "line 1 of the output differs");
        assertHas(measure(3, "hang", "--json=out.json", "--timeout=3"), "did not end in 3 s");
        assert !Files.exists(Scratch.file("out.json"));
        measure(0, "vary", "--rounds=1", "--varying=is the process$");
    }

    public static void theGateExitsWithItsVerdict() throws Exception {
        assertHas(measure(2, "work", "compare", "--base=godwit", "--new=godwit", "--rounds=2"), "CANNOT TELL");
        assertHas(measure(0, "work", "compare", "--base=godwit", "--new=godwit", "--rounds=12", "--threshold=10000"), "PASS");
        assertHas(measure(1, "work", "compare", "--base=godwit", "--new=godwit -XX:+DisableExplicitGC", "--rounds=6"),
                "REGRESSION", "count of jdk.GarbageCollection");
        assertHas(measure(3, "work", "compare", "--base=godwit", "--new=./absent"), "the launcher of new does not work");
    }

    public static void mistakesAreNamed() throws Exception {
        Map.of("--budget=soon", "--budget needs a number", "--modes=of", "'of' is not one of", "--jfc=absent.jfc",
                "no settings file", "--json=absent/out.json", "no folder", "--fast", "unknown option --fast", "Main",
                "go after --", "compare", "needs both --base and --new", "--varying=(", "regular expression", "show", "needs a file")
                .forEach((argument, message) -> assertHas(run(3, argument), message));
    }

    public static void readsWhatTheFirstReleaseStored() throws Exception {
        String text = Files.readString(STORED);
        assert samplesIn(Archive.of(Archive.read(STORED))).equals(samplesIn(text));
        assertHas(show(0, "\uFEFF" + text.replace("\n", "\r\n").replace("\"version\": 1,", "\"version\": 1, \"later\": [{}],")),
                "default against off, in 3 rounds");
        assertHas(show(3, text.replace("\"version\": 1,", "\"version\": 99,")), "version 99");
        assertHas(show(3, text.replace("\"cores\"", "\"kernels\"")), "Missing creator property 'cores'");
        assertHas(show(3, text.substring(0, text.lastIndexOf(','))), "Unexpected end-of-input");
        assertHas(show(3, "[]"), "did not write it");
    }

    private static List<Archive.Run> samplesIn(String json) throws IOException {
        return Archive.JSON.readValue(json, Archive.Document.class).samples();
    }

    private static String show(int exitCode, String json) throws IOException {
        return run(exitCode, "show", Files.writeString(Scratch.file("in.json"), json).toString());
    }

    private static String measure(int exitCode, String behaviour, String... options) {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.addAll(List.of("--", "-cp", System.getProperty("java.class.path"), Subject.class.getName(), behaviour));
        return run(exitCode, arguments.toArray(String[]::new));
    }

    private static String run(int exitCode, String... arguments) {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.addFirst(Build.FOLDER.resolve("godwit-overhead").toString());
        try {
            Process process = new ProcessBuilder(command).directory(Scratch.file(".").toFile()).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes());
            assert process.waitFor() == exitCode : command + " gave " + process.exitValue() + "\n" + output;
            return output;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static String read(String name) throws IOException {
        return Files.readString(Scratch.file(name));
    }

    private static void assertHas(String text, String... parts) {
        for (String part : parts) assert text.contains(part) : "no '" + part + "' in\n" + text;
    }
}

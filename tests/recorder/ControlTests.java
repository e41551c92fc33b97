import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;

/** Settings files, several recordings, limits and jcmd. */
public class ControlTests extends Checks {
    static final String SETTINGS = """
            <?xml version="1.0" encoding="UTF-8"?>
            <configuration version="2.0" label="Wärme">
              <!-- Only these. -->
              <event name="jdk.JavaMonitorEnter">
                <setting name="enabled">
                  true
                </setting>
                <setting name="threshold" control="wait">1 ms</setting>
              </event>
              <control><text name="wait" contentType="timespan">1 ms</text></control>
            </configuration>
            """;

    public static void settingsFilesAsEditorsSaveThem() throws Exception {
        String windows = "\uFEFF" + SETTINGS.replace("\n", "\r\n");
        for (byte[] bytes : List.of(SETTINGS.getBytes(StandardCharsets.UTF_8), windows.getBytes(StandardCharsets.UTF_8),
                windows.getBytes(StandardCharsets.UTF_16LE), ("\n" + SETTINGS).getBytes(StandardCharsets.ISO_8859_1))) {
            Files.write(Run.FOLDER.resolve("my settings.jfc"), bytes);
            List<RecordedEvent> events = Run.record("settings=my settings.jfc", "Workloads", "contend");
            same(events, all(events, "JavaMonitorEnter"));
            only(RecorderTests.gateEvents(events));
        }
        same(List.of(), Run.record("settings=my settings.jfc,wait=1h", "Workloads", "contend"));
    }

    public static void mistakesInSettingsFilesAreNamed() throws Exception {
        Path file = Run.FOLDER.resolve("bad.jfc");
        Files.writeString(file, SETTINGS.replace("\">1 ms</setting>", "\">1 parsec</setting>"));
        contains(Run.start("settings=bad.jfc", "Workloads", "hello").finish(1).err, "bad.jfc", "line 8", "1 parsec");
        Files.writeString(file, SETTINGS.replace("</event>", "</evnt>"));
        contains(Run.start("settings=bad.jfc", "Workloads", "hello").finish(1).err, "bad.jfc", "line 9");
        contains(Run.start("settings=absent.jfc", "Workloads", "hello").finish(1).err, "absent.jfc", "No such file");
    }

    public static void severalRecordingsAtOnce() throws Exception {
        Run.start("name=first", "-XX:StartFlightRecording:filename=other.jfr,settings=profile,disk=false",
                "-XX:FlightRecorderOptions:stackdepth=5", "Workloads", "recurse", "20").finish(0);
        for (Path file : List.of(Run.FILE, Run.FOLDER.resolve("other.jfr"))) {
            List<RecordedEvent> events = Run.read(file);
            same(List.of("2", "first"),
                    all(events, "ActiveRecording").stream().map(e -> e.getString("name")).sorted().toList());
            same(5, methodsOf(samplesIn(events, "spin").getFirst()).size());
        }
        contains(Run.jfr("view", "--width", "200", "active-settings"), "Java Execution Sample", "10 ms");
        same(List.of("other.jfr", "out.jfr"), Run.files());
    }

    public static void maxSizeKeepsTheNewest() throws Exception {
        String settings = "settings=none,jdk.JavaExceptionThrow#enabled=true,maxsize=1m";
        List<RecordedEvent> events = Run.record(settings, "Sources", "throwMany", "200000");
        assert Files.size(Run.FILE) <= 1 << 20 && Files.size(Run.FILE) > 1 << 17 : Files.size(Run.FILE);
        same("199999", events.getLast().getString("message"));
        same(200_000 - events.size(), Integer.parseInt(events.getFirst().getString("message")));
    }

    public static void maxAgeDropsTheOldest() throws Exception {
        Run run = Run.start("maxage=500ms", "Workloads", "serve");
        await(() -> Files.exists(Run.FILE) && all(Run.read(Run.FILE), "ThreadStart").isEmpty()
                && !all(Run.read(Run.FILE), "ExecutionSample").isEmpty());
        run.finish(0);
        same(Duration.ofMillis(500), all(Run.read(Run.FILE), "ActiveRecording").getFirst().getDuration("maxAge"));
    }

    public static void jcmdStartsDumpsAndStops() throws Exception {
        Run run = Run.startExactly(null, "Workloads", "serve");
        run.readLine();
        contains(run.jcmd("JFR.check"), "No available recordings");
        contains(run.jcmd("JFR.start name=a settings=profile"), "Started recording 1");
        contains(run.jcmd("JFR.start name=b filename=out.jfr maxage=1h"), "Started recording 2", "out.jfr");
        contains(run.jcmd("JFR.start nmae=c"), "unknown parameter 'nmae'");
        contains(run.jcmd("JFR.check verbose=true"), "Recording 1: name=a maxsize=250.0MB (running)",
                "Recording 2: name=b", "(jdk.ExecutionSample)");
        contains(run.jcmd("JFR.dump name=a filename=a.jfr"), "Dumped recording \"a\"");
        samplesIn(Run.read(Run.FOLDER.resolve("a.jfr")), "spin");
        contains(run.jcmd("JFR.stop name=b filename=missing/b.jfr"), "No such file");
        contains(run.jcmd("JFR.stop name=2"), "Stopped recording \"b\"");
        samplesIn(Run.read(Run.FILE), "spin");
        contains(run.jcmd("JFR.stop name=b"), "Could not find b");
        run.finish(0);
        same(List.of("a.jfr", "out.jfr"), Run.files());
    }

    public static void jcmdConfiguresAndViews() throws Exception {
        Run run = Run.startExactly(null, "Workloads", "serve");
        run.readLine();
        contains(run.jcmd("JFR.view hot-methods"), "No recording is running");
        contains(run.jcmd("JFR.configure stackdepth=1 repositorypath=kept"), "Stack depth: 1", "Repository path: kept");
        contains(run.jcmd("JFR.start name=a settings=profile"), "Started recording 1");
        contains(run.jcmd("JFR.configure stackdepth=9"), "cannot be changed");
        contains(run.jcmd("JFR.view width=100 truncate=beginning hot-methods"), "Workloads.spin()", "-".repeat(70));
        contains(run.jcmd("JFR.view hot-method"), "Could not find", "hot-method");
        run.jcmd("JFR.stop name=a filename=out.jfr");
        run.finish(0);
        same(List.of("spin"), methodsOf(samplesIn(Run.read(Run.FILE), "spin").getFirst()));
        same(List.of("out.jfr"), Run.files());
    }

    public static void reportOnExit() throws Exception {
        contains(Run.start("report-on-exit=hot-methods", "Workloads", "spin").finish(0).out, "Workloads.spin()");
    }
}

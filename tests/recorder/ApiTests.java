import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import javax.management.MBeanServerConnection;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import jdk.management.jfr.FlightRecorderMXBean;
import jdk.management.jfr.RemoteRecordingStream;

/** The jdk.jfr API, as ApiPrograms uses it. */
public class ApiTests extends Checks {
    static void check(String program, String... options) throws Exception {
        String[] arguments = java.util.stream.Stream.concat(List.of(options).stream(),
                List.of("-ea", "ApiPrograms", program).stream()).toArray(String[]::new);
        same("", Run.startExactly(null, arguments).finish(0).err);
    }

    /** How many ticks the file has. They are numbered from 0, and none may be missing or out of order. */
    static long countTicks() throws Exception {
        long count = 0;
        try (RecordingFile file = new RecordingFile(Run.FILE)) {
            while (file.hasMoreEvents()) {
                RecordedEvent event = file.readEvent();
                assert !event.getEventType().getName().equals("jdk.DataLoss");
                if (event.getEventType().getName().equals("test.Tick")) same(count++, event.getLong("number"));
            }
        }
        return count;
    }

    public static void fieldsOfEveryType() throws Exception {
        check("fields", "-Xbatch");
        same("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(Run.FOLDER.resolve("dump.jfr"))));
        same(List.of("dump.jfr"), Run.files());
    }

    public static void thresholdsFiltersAndThrottles() throws Exception {
        check("settings");
    }

    public static void overlappingRecordings() throws Exception {
        check("overlapping");
    }

    public static void recordingStream() throws Exception {
        check("stream");
    }

    public static void aProgramStreamsItsOwnRepository() throws Exception {
        Run.start("CPULoad#period=50ms", "ApiPrograms", "ownRepository").finish(0);
    }

    public static void firstAllocationSampleWeighsLittle() throws Exception {
        check("weights", "-Xmx64m");
    }

    public static void memoryStaysFlatOverManyRecordings() throws Exception {
        check("cycles", "-Xmx16m");
    }

    public static void nativeRecordingBeginsFirst() throws Exception {
        List<RecordedEvent> events = Run.record("name=early", "-ea", "ApiPrograms", "twin");
        same(List.of(1L, 2L, 3L), ApiPrograms.numbers(events));
        only(all(events, "Shutdown"));
        same(List.of(), all(Run.record("+test.Tick#enabled=false", "ApiPrograms", "flatOut"), "Tick"));
    }

    public static void aRemovedRepositoryIsALoss() throws Exception {
        contains(Run.startExactly(null, "-ea", "ApiPrograms", "repositoryRemoved").finish(0).err, "is missing");
    }

    public static void recordingThroughJmx() throws Exception {
        check("throughJmx");
        List<RecordedEvent> events = Run.read(Run.FILE);
        same(List.of(7L), ApiPrograms.numbers(events));
        only(all(events, "JVMInformation"));
    }

    /** As Mission Control does it, from another process. */
    public static void aRemoteClientRecordsAndDownloads() throws Exception {
        Run run = Run.startExactly(null, "ApiPrograms", "serveJmx");
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(run.readLine()))) {
            MBeanServerConnection server = connector.getMBeanServerConnection();
            same("Godwit", ManagementFactory.getPlatformMXBean(server, RuntimeMXBean.class).getVmName());
            FlightRecorderMXBean bean = ManagementFactory.getPlatformMXBean(server, FlightRecorderMXBean.class);
            assert bean.getEventTypes().stream().anyMatch(type -> type.getName().equals("jdk.ExecutionSample"));
            long id = bean.newRecording();
            bean.setRecordingOptions(id, Map.of("name", "remote"));
            bean.setRecordingSettings(id, bean.getConfigurations().getFirst().getSettings());
            bean.startRecording(id);
            same("RUNNING", only(bean.getRecordings()).getState());
            streamAcrossChunks(server, bean);
            bean.stopRecording(id);
            long stream = bean.openStream(id, null);
            try (var out = Files.newOutputStream(Run.FILE)) {
                for (byte[] part; (part = bean.readStream(stream)) != null; ) out.write(part);
            }
        }
        run.finish(0);
        List<RecordedEvent> events = Run.read(Run.FILE);
        assert !all(events, "Tick").isEmpty();
        same("remote", all(events, "ActiveRecording").getFirst().getString("name"));
    }

    static void streamAcrossChunks(MBeanServerConnection server, FlightRecorderMXBean bean) throws Exception {
        Semaphore chunks = new Semaphore(0);
        try (RemoteRecordingStream stream = new RemoteRecordingStream(server, Files.createDirectory(Run.FOLDER.resolve("copy")))) {
            stream.enable("jdk.JVMInformation").with("period", "beginChunk");
            stream.onEvent("jdk.JVMInformation", e -> chunks.release());
            stream.startAsync();
            chunks.acquire();
            bean.closeRecording(bean.takeSnapshot());
            chunks.acquire();
        }
    }

    public static void samplesBelongToTheirRequests() throws Exception {
        List<RecordedEvent> events = Run.record("settings=profile,CPUTimeSample#enabled=true", "ApiPrograms", "requests");
        List<RecordedEvent> requests = all(events, "Request");
        same(100, requests.size());
        for (RecordedEvent sample : samplesIn(events, "spin")) {
            long thread = sample.getThread("sampledThread").getJavaThreadId();
            // Samples and requests are timed by two clocks, so one at the very edge may seem to be the neighbour's.
            assert requests.stream().anyMatch(request -> request.getThread().getJavaThreadId() == thread
                    && request.getStartTime().minusNanos(200_000).isBefore(sample.getStartTime())
                    && request.getEndTime().plusNanos(200_000).isAfter(sample.getStartTime())
                    && request.getString("kind").equals(methodsOf(sample).get(1))) : sample;
        }
        contains(Run.jfr("print", "--events", "CPUTimeSample"), "Context: Request.kind = \"order\"");
    }

    public static void jcmdWakesJava() throws Exception {
        Run run = Run.startExactly(null, "ApiPrograms", "serve");
        run.readLine();
        contains(run.jcmd("JFR.start name=a"), "Started recording 1");
        contains(run.jcmd("JFR.check"), "Recording 1: name=a", "(running)");
        contains(run.jcmd("JFR.stop name=a filename=out.jfr"), "Stopped recording");
        assert !all(Run.read(Run.FILE), "Tick").isEmpty();
        contains(run.jcmd("JFR.check"), "No available recordings");
        run.finish(0);
    }

    public static void flatOutLosesNothing() throws Exception {
        Run.start("", "ApiPrograms", "flatOut").finish(0);
        same(1_500_000L, countTicks());
    }

    public static void customEventsSurviveAKill() throws Exception {
        Run run = Run.start("flush-interval=2ms", "ApiPrograms", "forEver");
        await(() -> Files.exists(Run.FILE) && Files.size(Run.FILE) > 3_000_000);
        run.process.destroyForcibly().waitFor();
        assert countTicks() > 100_000;
    }

    public static void fullDiskWithTheApiAwake() throws Exception {
        Run run = Run.startWithFileLimit(4 << 20, "", "ApiPrograms", "flatOut").finish(0);
        contains(only(run.err.lines().skip(1).toList()), "warning", "File too large");
        assert countTicks() < 1_500_000;
    }
}

import static java.util.stream.Collectors.toMap;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import jdk.jfr.AnnotationElement;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;

/** Runs on HotSpot, and checks Godwit's recordings with the JDK's reader. Each public method is a test. */
public class RecorderTests extends Checks {
    // The events.

    public static void typesAreHotSpots() throws Exception {
        Run.record("", "Workloads", "hello");
        Map<String, EventType> hotSpots = FlightRecorder.getFlightRecorder().getEventTypes().stream()
                .collect(toMap(EventType::getName, type -> type));
        try (RecordingFile file = new RecordingFile(Run.FILE)) {
            List<EventType> types = file.readEventTypes();
            assert types.size() > 10;
            for (EventType type : types) {
                if (!type.getName().startsWith("godwit.")) same(describe(hotSpots.get(type.getName())), describe(type));
            }
        }
    }

    static String describe(EventType type) {
        return type.getName() + type.getLabel() + type.getCategoryNames() + describe(type.getFields(), new HashSet<>());
    }

    static String describe(List<ValueDescriptor> fields, Set<String> seen) {
        StringBuilder text = new StringBuilder();
        for (ValueDescriptor field : fields) {
            text.append("\n" + field.getTypeName() + (field.isArray() ? "[] " : " ") + field.getName());
            text.append(field.getAnnotationElements().stream().filter(a -> !a.getTypeName().endsWith("Description"))
                    .map((AnnotationElement a) -> a.getTypeName() + a.getValues()).sorted().toList());
            if (seen.add(field.getTypeName())) text.append(describe(field.getFields(), seen));
        }
        return text.toString();
    }

    public static void shortRunDescribesItself() throws Exception {
        Instant before = Instant.now().minusSeconds(1);
        Run run = Run.start("name=short", "-Dcolour=red", "Workloads", "hello").finish(0);
        same("hello\n", run.out);
        same("Godwit: flight recording to " + Run.FILE.toRealPath() + "\n", run.err);
        same(List.of("out.jfr"), Run.files());
        same("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(Run.FILE)));

        List<RecordedEvent> events = Run.read(Run.FILE);
        assert events.getFirst().getStartTime().isAfter(before);
        assert events.getLast().getStartTime().isBefore(Instant.now());
        RecordedEvent vm = only(all(events, "JVMInformation"));
        same("Godwit", vm.getString("jvmName"));
        same(run.process.pid(), vm.getLong("pid"));
        same("Workloads hello", vm.getString("javaArguments"));
        contains(vm.getString("jvmArguments"), "-Dcolour=red");
        assert vm.getInstant("jvmStartTime").isAfter(before);
        same("short", only(all(events, "ActiveRecording")).getString("name"));
        assert all(events, "ClassLoadingStatistics").getLast().getLong("loadedClassCount") > 300;
        same("main", all(events, "ThreadStart").getFirst().getThread().getJavaName());
        only(all(events, "Shutdown"));
        contains(Run.jfr("view", "recording"), "Event Count: " + events.size());
        contains(Run.jfr("view", "events-by-count"), "Class Loading Statistics");
    }

    public static void samplesNameTheInterpretedLine() throws Exception {
        checkSamples("-Xint", Set.of("Interpreted"));
    }

    public static void samplesNameTheCompiledLine() throws Exception {
        checkSamples("-Xbatch", Set.of("JIT compiled", "Inlined"));
    }

    static void checkSamples(String mode, Set<String> frameTypes) throws Exception {
        int line = Integer.parseInt(Run.start(FAST_SAMPLES, mode, "Workloads", "spin").finish(0).out.strip());
        List<RecordedEvent> events = Run.read(Run.FILE);
        List<RecordedEvent> samples = samplesIn(events, "spin");
        mostly(samples, e -> top(e).getLineNumber() == line && frameTypes.contains(top(e).getType()));
        assert all(events, "LostExecutionSample").size() < samples.size() / 4;
        for (RecordedEvent sample : samples) {
            same(List.of("spin", "main"), methodsOf(sample));
            same("main", sample.getThread("sampledThread").getJavaName());
            same("STATE_RUNNABLE", sample.getString("state"));
        }
        same("()J", top(samples.getFirst()).getMethod().getDescriptor());
        RecordedClass type = top(samples.getFirst()).getMethod().getType();
        same("Workloads", type.getName());
        same("app", type.getClassLoader().getName());
        RecordedClass loaderType = type.getClassLoader().getType();
        same("jdk.internal.loader.ClassLoaders$AppClassLoader", loaderType.getName());
        same("bootstrap", loaderType.getClassLoader().getName());
        same("java.base", loaderType.getString("package.module.name"));
    }

    public static void samplesInStubsAreNotLost() throws Exception {
        for (String mode : List.of("-Xint", "-Xbatch")) {
            List<RecordedEvent> events = Run.record(FAST_SAMPLES, mode, "Workloads", "call");
            List<RecordedEvent> samples = all(events, "ExecutionSample");
            assert samples.size() >= 10;
            mostly(samples, sample -> methodsOf(sample).getLast().equals("main"));
            assert all(events, "LostExecutionSample").size() <= 1 + samples.size() / 20;
        }
    }

    public static void workInNativeCodeIsSampled() throws Exception {
        List<RecordedEvent> samples = all(Run.record("settings=profile", "Workloads", "deflate"), "NativeMethodSample");
        assert samples.size() >= 5;
        mostly(samples, sample -> methodsOf(sample).getFirst().equals("deflateBytesBytes")
                && methodsOf(sample).getLast().equals("main") && top(sample).getType().equals("Native"));
    }

    public static void hotMethodsView() throws Exception {
        Run.record("settings=profile", "HotLoop");
        contains(Run.jfr("view", "hot-methods"), "HotLoop.mandelbrotPoints(int)", "HotLoop.longestCollatzChain(int)");
        contains(Run.jfr("print", "--stack-depth", "300"), "HotLoop.main(String[]) line: ");
    }

    public static void stacksAreCutAfter256Frames() throws Exception {
        for (int depth : new int[] {256, 257}) {
            String calls = Integer.toString(depth - 2);
            for (RecordedEvent e : samplesIn(Run.record(FAST_SAMPLES, "Workloads", "recurse", calls), "spin")) {
                same(256, e.getStackTrace().getFrames().size());
                same(depth > 256, e.getStackTrace().isTruncated());
                same(depth > 256 ? "recurse" : "main", methodsOf(e).getLast());
            }
        }
    }

    public static void aCrowdOfThreadsTakesTurns() throws Exception {
        List<RecordedEvent> samples = samplesIn(Run.record(FAST_SAMPLES, "Workloads", "crowd", "100"), "spin");
        long threads = samples.stream().map(e -> e.getThread("sampledThread").getJavaName()).distinct().count();
        assert threads > 10 : threads;
    }

    public static void contentionNamesBothThreads() throws Exception {
        long id = Long.parseLong(Run.start("", "Workloads", "contend").finish(0).out.strip());
        List<RecordedEvent> events = Run.read(Run.FILE);
        RecordedEvent blocked = gateEvents(events).getFirst();
        assert blocked.getDuration().toMillis() >= 20;
        same("main", blocked.getThread("previousOwner").getJavaName());
        same("enter", methodsOf(blocked).getFirst());
        RecordedThread thread = blocked.getThread();
        same(id, thread.getJavaThreadId());
        same(Workloads.ODD_NAME, thread.getJavaName());
        same("main", thread.getThreadGroup().getName());
        assert !thread.isVirtual();
        for (String type : List.of("ThreadStart", "ThreadEnd")) {
            only(all(events, type).stream().filter(e -> e.getThread("thread").getJavaThreadId() == id).toList());
        }
        contains(Run.jfr("view", "contention-by-site"), "Workloads.enter(Workloads$Gate)");
    }

    static List<RecordedEvent> gateEvents(List<RecordedEvent> events) {
        return all(events, "JavaMonitorEnter").stream()
                .filter(e -> e.getClass("monitorClass").getName().equals("Workloads$Gate")).toList();
    }

    public static void collections() throws Exception {
        List<RecordedEvent> events = Run.record("", "-Xmx64m", "Workloads", "collect");
        List<RecordedEvent> cycles = all(events, "GarbageCollection");
        assert cycles.stream().anyMatch(e -> e.getString("cause").equals("System.gc()"));
        assert !all(events, "YoungGarbageCollection").isEmpty();
        for (RecordedEvent cycle : cycles) {
            List<RecordedEvent> own = events.stream()
                    .filter(e -> e.hasField("gcId") && e.getInt("gcId") == cycle.getInt("gcId")).toList();
            String generation = cycle.getString("name").endsWith("Minor") ? "Young" : "Old";
            only(all(own, generation + "GarbageCollection"));
            same(cycle.getDuration("sumOfPauses"), all(own, "GCPhasePause").stream()
                    .map(RecordedEvent::getDuration).reduce(Duration.ZERO, Duration::plus));
            assert !all(own, "GCPhaseConcurrent").isEmpty();
            List<RecordedEvent> heap = all(own, "GCHeapSummary");
            same(List.of("Before GC", "After GC"), heap.stream().map(e -> e.getString("when")).toList());
            assert heap.stream().allMatch(e -> e.getLong("heapUsed") <= e.getLong("heapSpace.reservedSize"));
            assert cycle.getThread().getJavaName() == null && !cycle.getThread().getOSName().isEmpty();
        }
        contains(Run.jfr("view", "--width", "150", "gc"), "Young Garbage Collection", "Old Garbage Collection", " MB");
        contains(Run.jfr("view", "gc-pauses"), "Number of Pauses: ");
    }

    public static void stallsBeforeOutOfMemory() throws Exception {
        contains(Run.start("", "-Xmx32m", "Workloads", "exhaust").finish(1).err, "OutOfMemoryError");
        assert all(Run.read(Run.FILE), "ZAllocationStall").stream().anyMatch(e -> e.getLong("size") >= 10_000
                && e.getThread().getJavaName().equals("main") && methodsOf(e).equals(List.of("exhaust", "main")));
    }

    public static void compilations() throws Exception {
        List<RecordedEvent> events = all(Run.record("compiler=all", "-Xbatch", "Workloads", "spin"), "Compilation");
        assert events.stream().anyMatch(e -> e.getString("method.name").equals("spin")
                && e.getBoolean("succeded") && e.getLong("codeSize") > 0);
        same((long) events.size(), events.stream().map(e -> e.getInt("compileId")).distinct().count());
        contains(Run.jfr("view", "longest-compilations"), "Longest Compilations", "true");
    }

    public static void classCountsClimb() throws Exception {
        Run run = Run.start("", "ClassLoading").finish(0);
        List<Long> counts = all(Run.read(Run.FILE), "ClassLoadingStatistics").stream()
                .map(e -> e.getLong("loadedClassCount")).toList();
        assert counts.size() >= 2 : counts;
        same(counts.stream().sorted().toList(), counts);
        assert counts.getLast() > Long.parseLong(run.out.replaceAll("\\D", "")) + 300;
    }

    // The parameters.

    public static void settingsChooseEvents() throws Exception {
        String settings = "settings=none,+jdk.JavaMonitorEnter#enabled=true,jdk.JavaMonitorEnter#stackTrace=false";
        List<RecordedEvent> events = Run.record(settings, "Workloads", "contend");
        same(events, all(events, "JavaMonitorEnter"));
        same(null, only(gateEvents(events)).getStackTrace());
        same(List.of(), gateEvents(Run.record("jdk.JavaMonitorEnter#threshold=1h", "Workloads", "contend")));
        same(List.of(), Run.record("settings=none", "Workloads", "hello"));
        contains(Run.jfr("summary"), "Chunks: 1");
    }

    public static void filesAreNamed() throws Exception {
        Files.createDirectory(Run.FOLDER.resolve("folder"));
        Map<String, String> names = Map.of(
                "", "godwit-pid-PID-id-1-[0-9_]{19}\\.jfr",
                ":filename=folder", "folder/godwit-pid-PID-id-1-[0-9_]{19}\\.jfr",
                "=filename=ein Flüg 🐦 %p %t.jfr", "ein Flüg 🐦 PID [0-9_]{19}\\.jfr");
        for (var name : names.entrySet()) {
            Run run = Run.startExactly(name.getKey(), "Workloads", "hello").finish(0);
            String file = only(Run.files());
            assert file.matches(name.getValue().replace("PID", Long.toString(run.process.pid()))) : file;
            only(all(Run.read(Run.FOLDER.resolve(file)), "JVMInformation"));
            Files.delete(Run.FOLDER.resolve(file));
        }
    }

    public static void durationEndsTheRecordingAlone() throws Exception {
        Run run = Run.start("delay=100ms,duration=100ms", "Workloads", "wait");
        await(() -> Files.exists(Run.FILE) && isLast(Run.chunks().getLast()));
        byte[] atEnd = Files.readAllBytes(Run.FILE);
        assert run.process.isAlive();
        run.finish(0);
        same(ByteBuffer.wrap(atEnd), ByteBuffer.wrap(Files.readAllBytes(Run.FILE)));
        same(Duration.ofMillis(100), only(all(Run.read(Run.FILE), "ActiveRecording")).getDuration("recordingDuration"));
    }

    public static void exitDuringTheDelayLeavesNoFile() throws Exception {
        Run.start("delay=1h", "Workloads", "hello").finish(0);
        same(List.of(), Run.files());
    }

    public static void dumpOnExit() throws Exception {
        Run.start("", "Workloads", "halt").finish(3);
        only(all(Run.read(Run.FILE), "Shutdown"));
        Run.start("dumponexit=false,name=brief", "Workloads", "hello").finish(0);
        same("brief", only(all(Run.read(Run.FILE), "ActiveRecording")).getString("name"));
        Run run = Run.start("dumponexit=false,name=second", "Workloads", "wait");
        await(() -> only(all(Run.read(Run.FILE), "ActiveRecording")).getString("name").equals("second"));
        run.finish(0);
        assert !isLast(Run.chunks().getLast());
        same(List.of("out.jfr"), Run.files());
    }

    // The file.

    public static void eachChunkStandsAlone() throws Exception {
        List<RecordedEvent> whole =
                Run.record("maxchunksize=6k,flush-interval=20ms," + FAST_SAMPLES, "Workloads", "count", "400");
        same(400, countedThreads(whole));
        for (RecordedEvent start : all(whole, "ThreadStart")) assert start.getThread().getThreadGroup() != null : start;
        // A thread that is starting or ending has no stack to lose.
        assert all(whole, "LostExecutionSample").size() < all(whole, "ExecutionSample").size() / 4;
        List<byte[]> chunks = Run.chunks();
        assert chunks.size() > 2 : chunks.size();
        Set<String> alone = new HashSet<>();
        long end = ByteBuffer.wrap(chunks.getFirst()).getLong(32);
        for (byte[] chunk : chunks) {
            same(end, ByteBuffer.wrap(chunk).getLong(32));
            end += ByteBuffer.wrap(chunk).getLong(40);
            same(chunk == chunks.getLast(), isLast(chunk));
            List<RecordedEvent> events = Run.read(Files.write(Run.FOLDER.resolve("chunk.jfr"), chunk));
            only(all(events, "JVMInformation"));
            assert !all(events, "ClassLoadingStatistics").isEmpty();
            for (RecordedEvent event : events) alone.add(event.toString());
        }
        // A missing constant, or a key with two meanings, would make an event read differently.
        for (RecordedEvent event : whole) assert alone.contains(event.toString()) : event;
        Set<Long> classKeys = new HashSet<>();
        for (RecordedEvent sample : samplesIn(whole, "spin")) classKeys.add(top(sample).getMethod().getType().getId());
        same(1, classKeys.size());
    }

    public static void killedAtAnyMoment() throws Exception {
        Random random = new Random(1);
        for (int round = 0; round < 6; round++) {
            Run.emptyFolder();
            // The writer is hardly ever idle, so most kills find it at work.
            Run run = Run.start("flush-interval=2ms,maxchunksize=8k", "Workloads", "count", "1000000000");
            await(() -> Files.exists(Run.FILE) && Files.size(Run.FILE) > 100_000);
            Thread.sleep(random.nextInt(100));
            run.process.destroyForcibly().waitFor();
            assert countedThreads(Run.read(Run.FILE)) > 0;
        }
        contains(Run.jfr("summary"), "jdk.ThreadStart");
    }

    public static void writeErrorStopsOnlyTheRecording() throws Exception {
        Run run = Run.startWithFileLimit(64 * 1024, "flush-interval=5ms", "Workloads", "count", "1000").finish(0);
        same("counted\n", run.out);
        contains(only(run.err.lines().skip(1).toList()), "warning", "out.jfr", "File too large");
        same(List.of("out.jfr"), Run.files());
        assert countedThreads(Run.read(Run.FILE)) < 1000;
    }

    public static void failedStartKeepsTheEarlierFile() throws Exception {
        Files.writeString(Run.FILE, "earlier");
        Run mistake = Run.start("maxage=1", "Workloads", "hello").finish(1);
        contains(mistake.err, "'maxage' must be a whole number and a unit");
        same("", mistake.out);
        contains(Run.startExactly(":filename=missing/out.jfr", "Workloads", "hello").finish(1).err,
                "missing/out.jfr: No such file or directory");
        contains(Run.startWithFileLimit(512, "", "Workloads", "hello").finish(0).err, "File too large");
        Run.start("", "--add-modules=missing", "Workloads", "hello").finish(1);
        same("earlier", Files.readString(Run.FILE));
        same(List.of("out.jfr"), Run.files());
    }

    public static void secretsStayOut() throws Exception {
        Run.environment.putAll(Map.of("API_TOKEN", "hunter4", "JAVA_TOOL_OPTIONS", "-Dcolour=red -Dsecret=hunter5"));
        Run.record("", "-Ddb.password=hunter1", "-Durl=db://me:hunter2@host",
                "Workloads", "hello", "--token", "hunter3");
        String bytes = Files.readString(Run.FILE, StandardCharsets.ISO_8859_1);
        contains(bytes, "-Ddb.password=[REDACTED]", "--token [REDACTED]", "API_TOKEN", "-Dcolour=red");
        assert !bytes.contains("hunter");
    }
}

import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import jdk.jfr.EventType;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordedThreadGroup;
import jdk.jfr.consumer.RecordingFile;

/** The VM's events, and the faults that other recorders have had with them. */
public class EventTests extends Checks {
    static List<EventType> types() throws Exception {
        Run.record("settings=none", "Workloads", "hello");
        try (RecordingFile file = new RecordingFile(Run.FILE)) {
            return file.readEventTypes();
        }
    }

    /** Every event, with no threshold and no throttle. */
    static String everyEvent() throws Exception {
        Files.writeString(Run.FOLDER.resolve("all.jfc"), types().stream().map(type -> """
                <event name="%s"><setting name="enabled">true</setting><setting name="threshold">0 ns</setting></event>
                """.formatted(type.getName())).collect(joining("", "<configuration>", "</configuration>")));
        return "settings=all.jfc";
    }

    static RecordedEvent find(List<RecordedEvent> events, String type, Predicate<RecordedEvent> condition) {
        return all(events, type).stream().filter(condition).findFirst()
                .orElseThrow(() -> new AssertionError("no such " + type + " in " + all(events, type)));
    }

    public static void eachEventHappens() throws Exception {
        List<RecordedEvent> events = Run.record(everyEvent() + ",CPULoad#period=everyChunk", "-Xmx64m", "-Xbatch",
                "Sources", "everything");
        Set<String> missing = new TreeSet<>(List.of(("JVMInformation OSInformation CPUInformation PhysicalMemory "
                + "VirtualizationInformation InitialSystemProperty InitialEnvironmentVariable ActiveRecording "
                + "ActiveSetting GCConfiguration GCHeapConfiguration ObjectAllocationSample GCCPUTime SystemGC "
                + "GCReferenceStatistics ZRelocationSet ZPageAllocation ObjectCount CPULoad ThreadCPULoad FileForce "
                + "JavaThreadStatistics ClassLoaderStatistics ExecuteVMOperation SafepointBegin SafepointEnd "
                + "SafepointStateSynchronization VirtualThreadStart VirtualThreadEnd ThreadAllocationStatistics "
                + "ExceptionStatistics RecorderCost").split(" ")));
        missing.removeIf(type -> !all(events, type).isEmpty());
        same(Set.of(), missing);

        RecordedEvent read = find(events, "FileRead", e -> "data".equals(e.getString("path")));
        same(100L, read.getLong("bytesRead"));
        same(List.of("read", "everything"), methodsOf(read).subList(0, 2));
        same(100L, find(events, "FileWrite", e -> "data".equals(e.getString("path"))).getLong("bytesWritten"));
        same(30L, only(all(events, "SocketWrite")).getLong("bytesWritten"));
        same("read", methodsOf(find(events, "SocketRead", e -> e.getLong("bytesRead") == 30)).getFirst());
        assert find(events, "ThreadSleep", e -> e.getDuration("time").toMillis() == 3).getDuration().toMillis() >= 3;
        RecordedEvent park = find(events, "ThreadPark", e -> e.getLong("timeout") == 2_000_000);
        same("Workloads$Gate", park.getClass("parkedClass").getName());
        RecordedEvent wait = find(events, "JavaMonitorWait", e -> e.getDuration("timeout").toMillis() == 4);
        assert wait.getBoolean("timedOut") && wait.getClass("monitorClass").getName().equals("Workloads$Gate");
        find(events, "JavaMonitorWait", e -> e.getThread("notifier") != null && !e.getBoolean("timedOut"));
        find(events, "JavaMonitorInflate", e -> e.getLong("address") == wait.getLong("address"));
        RecordedEvent start = find(events, "ThreadStart", e -> e.getThread().getJavaName().equals(Workloads.ODD_NAME));
        same("main", start.getThread("parentThread").getJavaName());
        assert methodsOf(start).contains("contend") && start.getThread("thread").getOSThreadId() > 0 : start;
        same("pinned", all(events, "VirtualThreadPinned").getFirst().getThread().getJavaName());
        find(events, "JavaExceptionThrow", e -> "an exception".equals(e.getString("message")));
        same("java.lang.AssertionError",
                find(events, "JavaErrorThrow", e -> "an error".equals(e.getString("message"))).getClass("thrownClass").getName());
        RecordedEvent trap = find(events, "Deoptimization", e -> e.getString("method.name").equals("pick"));
        same("if_icmpne", trap.getString("instruction"));
        for (String type : List.of("ClassLoad", "ClassUnload")) {
            find(events, type, e -> "passing".equals(e.getString("definingClassLoader.name")));
        }
        find(events, "ClassLoad", e -> "passing".equals(e.getString("initiatingClassLoader.name"))
                && "bootstrap".equals(e.getString("definingClassLoader.name")));
        contains(Run.jfr("view", "exception-by-site"), "Sources.everything()");
        for (String view : List.of("safepoints", "latencies-by-type", "gc-pause-phases")) {
            String table = Run.jfr("view", view);
            assert !table.contains("No events") && !table.contains("Missing") : table;
        }
    }

    public static void classesOfTheBootHaveTheirModule() throws Exception {
        List<RecordedEvent> events = Run.record("ClassLoad#enabled=true", "-Xshare:off", "Sources", "throwMany", "1");
        RecordedEvent load = find(events, "ClassLoad", e -> e.getClass("loadedClass").getName().equals("java.util.Properties"));
        same(Object.class.getModule().getDescriptor().rawVersion().orElseThrow(),
                load.getString("loadedClass.package.module.version"));
        assert load.getBoolean("loadedClass.package.exported") : load;
    }

    public static void theCollectorsConfigurationHasItsThreads() throws Exception {
        List<RecordedEvent> events = Run.record("settings=default", "-XX:ConcGCThreads=3", "Sources", "throwMany", "1");
        RecordedEvent configuration = all(events, "GCConfiguration").getFirst();
        same(3, configuration.getInt("concurrentGCThreads"));
        assert !configuration.getBoolean("usesDynamicGCThreads");
    }

    public static void recorderAccountsForItself() throws Exception {
        List<RecordedEvent> events = Run.record("exceptions=all", "Sources", "throwMany", "5000");
        RecordedEvent cost = find(events, "RecorderCost", e -> e.getString("name").equals("jdk.JavaExceptionThrow"));
        same((long) all(events, "JavaExceptionThrow").size(), cost.getLong("count"));
        assert cost.getLong("bytes") > 5000 * 10 && cost.getLong("bytes") < Files.size(Run.FILE);
        assert cost.getDuration("time").isPositive();
        assert find(events, "RecorderCost", e -> e.getString("name").equals("JFR Writer")).getLong("time") > 0;
    }

    public static void theAccountHasWhatWasNeverCommitted() throws Exception {
        List<RecordedEvent> events = Run.record("ThreadPark#threshold=1h", "Sources", "parkBriefly");
        long thrown = all(events, "ExceptionStatistics").getLast().getLong("throwables");
        assert thrown >= 20_000 && thrown < 20_100 : thrown;
        long refused = thrown - all(events, "JavaExceptionThrow").size();
        assert Math.abs(lastCost(events, "jdk.JavaExceptionThrow, turned away").getLong("count") - refused) < refused / 20;
        assert lastCost(events, "jdk.ThreadPark, turned away").getLong("count") > 500;
        for (String name : List.of("jdk.JavaExceptionThrow, turned away", "jdk.ThreadPark, turned away", "JFR Start")) {
            assert lastCost(events, name).getDuration("time").isPositive() : name;
        }
    }

    static RecordedEvent lastCost(List<RecordedEvent> events, String name) {
        return find(events.reversed(), "RecorderCost", e -> e.getString("name").equals(name));
    }

    /** The writer stops each thread for the statistics, and the threads wait for the writer. */
    public static void aFloodOfTheVmsEventsLosesNothing() throws Exception {
        Run.start("exceptions=all,maxsize=0,ThreadAllocationStatistics#period=1ms", "Sources", "throwFlatOut").finish(0);
        String summary = Run.jfr("summary").replaceAll(" +", " ");
        Files.delete(Run.FILE);
        contains(summary, "jdk.JavaExceptionThrow 60", "jdk.DataLoss 0 ");
    }

    public static void throttlesHoldTheirRate() throws Exception {
        List<RecordedEvent> events = all(Run.record("", "Sources", "throwMany", "100000"), "JavaExceptionThrow");
        Duration span = Duration.between(events.getFirst().getStartTime(), events.getLast().getStartTime());
        assert events.size() >= 20 && events.size() <= 23 + span.toMillis() / 10 : events.size() + " in " + span;
    }

    public static void samplesSeeThroughInlining() throws Exception {
        List<RecordedEvent> samples = all(Run.record(FAST_SAMPLES, "-Xbatch", "Sources", "inlined"), "ExecutionSample")
                .stream().filter(e -> methodsOf(e).contains("inlined")).toList();
        mostly(samples, e -> methodsOf(e).getFirst().equals("heavy") && top(e).getType().equals("Inlined"));
    }

    public static void threadsThatLiveBrieflyAreSampled() throws Exception {
        List<RecordedEvent> events = Run.record("", "Sources", "shortLives");
        RecordedThread thread = samplesIn(events, "spin").getFirst().getThread("sampledThread");
        same("brief", thread.getJavaName());
        same(List.of("inner", "outer", "main", "system"),
                Stream.iterate(thread.getThreadGroup(), Objects::nonNull, RecordedThreadGroup::getParent)
                        .map(RecordedThreadGroup::getName).toList());
        assert lastCost(events, "JFR Sampler").getLong("count") >= all(events, "ExecutionSample").size();
        assert lastCost(events, "JFR Sampler").getDuration("time").isPositive();
    }

    public static void anAgentsStartIsSampled() throws Exception {
        String manifest = "Manifest-Version: 1.0\nPremain-Class: Sources\n";
        new JarOutputStream(Files.newOutputStream(Run.FOLDER.resolve("agent.jar")),
                new Manifest(new ByteArrayInputStream(manifest.getBytes()))).close();
        List<RecordedEvent> samples = all(Run.record("", "-javaagent:agent.jar", "Workloads", "hello"), "ExecutionSample");
        long inAgent = samples.stream().filter(e -> methodsOf(e).contains("premain")).count();
        assert inAgent >= 5 : inAgent + " samples for ten periods";
    }

    public static void samplesNameVirtualThreads() throws Exception {
        List<RecordedEvent> events =
                Run.record(FAST_SAMPLES + ",CPUTimeSample#enabled=true,flush-interval=20ms", "Sources", "spinVirtually");
        for (RecordedEvent sample : samplesIn(events, "spin")) {
            same("spinner", sample.getThread("sampledThread").getJavaName());
            assert sample.getThread("sampledThread").isVirtual();
        }
        find(events, "CPUTimeSample", e -> e.getThread().isVirtual() && e.getThread().getJavaName().equals("spinner"));
    }

    public static void cpuTimeSamplesAddUp() throws Exception {
        Run run = Run.start("CPUTimeSample#enabled=true,CPUTimeSample#throttle=2ms", "Sources", "burn").finish(0);
        long millis = run.out.lines().mapToLong(line -> 10 * Long.parseLong(line)).sum();
        List<RecordedEvent> events = Run.read(Run.FILE);
        List<RecordedEvent> samples = all(events, "CPUTimeSample").stream()
                .filter(e -> e.getThread().getJavaName().startsWith("worker-")).toList();
        long sampled = samples.stream().mapToLong(e -> e.getDuration("samplingPeriod").toMillis()).sum()
                + all(events, "CPUTimeSamplesLost").stream().mapToLong(e -> 2L * e.getInt("lostSamples")).sum();
        assert sampled > millis * 0.7 && sampled < millis * 1.2 : sampled + " of " + millis;
        mostly(samples, e -> !e.getBoolean("failed") && !e.getBoolean("biased"));
    }

    public static void nativeSamplesLeaveTheCallAlone() throws Exception {
        Run run = Run.start("flush-interval=20ms", "Workloads", "wait");
        await(() -> Files.exists(Run.FILE) && all(Run.read(Run.FILE), "NativeMethodSample").stream()
                .anyMatch(e -> top(e).getType().equals("Native") && methodsOf(e).getFirst().equals("readBytes")));
        run.finish(0);
    }

    public static void virtualThreadsAtNonReentrantSites() throws Exception {
        List<RecordedEvent> events = Run.record(everyEvent() + ",maxchunksize=256k,maxsize=0,ObjectCount#enabled=false",
                "-Xmx48m", "Sources", "virtualThreadsInATightHeap");
        for (String type : List.of("ZAllocationStall", "ZPageAllocation", "BarrierRelocation")) {
            List<RecordedThread> threads =
                    all(events, type).stream().map(RecordedEvent::getThread).filter(RecordedThread::isVirtual).toList();
            assert !threads.isEmpty() : "no virtual thread committed " + type;
            for (RecordedThread thread : threads) same("v" + thread.getJavaThreadId(), thread.getJavaName());
        }
        same(10_000, all(events, "VirtualThreadEnd").size());
    }

    public static void unloadedClassesKeepTheirNames() throws Exception {
        List<RecordedEvent> events = Run.record("exceptions=all,class-loading=true,maxchunksize=64k,"
                + "ClassLoaderStatistics#period=5ms," + FAST_SAMPLES, "-Xmx64m", "Sources", "churnClasses", "170");
        List<RecordedEvent> thrown =
                all(events, "JavaExceptionThrow").stream().filter(e -> "visitor".equals(e.getString("message"))).toList();
        same(3 * 170 * 2, thrown.size());
        for (RecordedEvent event : thrown) {
            assert event.getStackTrace().getFrames().stream().anyMatch(frame -> frame.getMethod().getName().equals("run")
                    && frame.getMethod().getType().getName().startsWith("Sources$Visitor")) : event;
        }
        RecordedEvent counts = all(events, "ClassLoadingStatistics").getLast();
        same((long) all(events, "ClassUnload").size(), counts.getLong("unloadedClassCount"));
        assert counts.getLong("unloadedClassCount") > 900 : counts;
        for (RecordedEvent loader : all(events, "ClassLoaderStatistics")) {
            if (!"passing".equals(loader.getString("classLoader.name"))) continue;
            assert loader.getLong("classCount") <= 1 : loader;
            same("bootstrap", loader.getString("parentClassLoader.name"));
        }
    }

    public static void theCompilersBacklogKeepsNoClassLoaded() throws Exception {
        List<RecordedEvent> events = Run.record("settings=default", "-XX:CompileThreshold=1", "Sources", "churnClasses", "170");
        RecordedEvent counts = all(events, "ClassLoadingStatistics").getLast();
        assert counts.getLong("unloadedClassCount") > 900 : counts;
    }

    public static void classCountsAreTheBeans() throws Exception {
        Run run = Run.start("ClassLoadingStatistics#period=2ms,ClassLoaderStatistics#period=2ms", "-Xmx64m",
                "Sources", "countClasses").finish(0);
        record Reading(Instant begin, long loaded, long unloaded, Instant end) {}
        List<Reading> readings = run.out.lines().map(line -> line.split(" ")).map(words -> new Reading(
                Instant.parse(words[0]), Long.parseLong(words[1]), Long.parseLong(words[2]), Instant.parse(words[3]))).toList();
        List<RecordedEvent> events = all(Run.read(Run.FILE), "ClassLoadingStatistics");
        // An event's counts are read before its time, and after that of the event before.
        for (int i = 1; i < events.size(); i++) {
            long loaded = events.get(i).getLong("loadedClassCount");
            long unloaded = events.get(i).getLong("unloadedClassCount");
            for (Reading bean : readings) {
                if (bean.end.plusMillis(5).isBefore(events.get(i - 1).getStartTime())) {
                    assert loaded >= bean.loaded && unloaded >= bean.unloaded : bean + " before " + events.get(i);
                } else if (bean.begin.minusMillis(5).isAfter(events.get(i).getStartTime())) {
                    assert loaded <= bean.loaded && unloaded <= bean.unloaded : bean + " after " + events.get(i);
                }
            }
        }
        same(readings.getLast().loaded, events.getLast().getLong("loadedClassCount"));
        same(readings.getLast().unloaded, events.getLast().getLong("unloadedClassCount"));
        assert readings.getLast().unloaded >= 500 : readings.getLast();
    }

    public static void aCrashLosesNothing() throws Exception {
        Run run = Run.start("exceptions=all", "Sources", "crash");
        assert run.process.waitFor() != 0;
        find(Run.read(Run.FILE), "JavaExceptionThrow", e -> "last words".equals(e.getString("message")));
    }

    public static void recordingLoadsNoneOfTheApi() throws Exception {
        String loaded = Run.start("", "-verbose:class", "Workloads", "hello").finish(0).out;
        contains(loaded, "Workloads");
        assert !loaded.contains("jdk.jfr.");
    }

    public static void theToolRunsOnGodwit() throws Exception {
        Run.record("", "Workloads", "hello");
        Path tool = Path.of(System.getProperty("godwit")).resolveSibling("jdk/bin/jfr");
        Process process = new ProcessBuilder(tool.toString(), "summary", Run.FILE.toString()).start();
        same(Run.jfr("summary"), new String(process.getInputStream().readAllBytes()));
    }
}

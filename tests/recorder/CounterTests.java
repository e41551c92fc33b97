import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedMethod;

/** Invocation counters, method timing and method traces. */
public class CounterTests extends Checks {
    static final long CALLS = CountedPrograms.THREADS * CountedPrograms.ROUNDS;
    static final List<String> TIERS = List.of("-Xint", "-Xmixed", "-Xcomp", "-Xbatch",
            "-Xbatch -XX:CompileThreshold=40 -XX:+DeoptimizeALot", "-XX:+StressGC");

    static String[] command(String options, String program) {
        return (options + " CountedPrograms " + program).split(" ");
    }

    static String nameIn(RecordedEvent event) {
        RecordedMethod method = event.getValue("method");
        return method.getType().getName() + "::" + method.getName();
    }

    static List<RecordedEvent> about(List<RecordedEvent> events, String type, String method) {
        return all(events, type).stream().filter(event -> nameIn(event).endsWith(method)).toList();
    }

    static void checkCounts(String options, long preset) throws Exception {
        List<RecordedEvent> events = Run.record("", command("-XX:+CountInvocations " + options, "counted"));
        long failures = CALLS / 5000;
        Map<String, Long> expected = new TreeMap<>(Map.of("::leaf", 4 * CALLS + CountedPrograms.THREADS - failures,
                "::overridable", CALLS, "CountedPrograms::locked", CALLS, "::leavesLate", CALLS, "::loops", CALLS,
                "lang.Math::rint", CALLS, "lang.Math::cos", CALLS, "Runtime::totalMemory", CALLS));
        Map<String, Long> counted = new TreeMap<>();
        for (String method : expected.keySet()) {
            counted.put(method, only(about(events, "MethodCounter", method)).getLong("invocations") - preset);
        }
        same(options + expected, options + counted);
        for (String method : List.of("util.Arrays::fill", "util.Comparator::naturalOrder")) { // The library calls these too.
            long most = about(events, "MethodCounter", method).stream().mapToLong(e -> e.getLong("invocations")).max().orElse(0);
            same(options + method + true, options + method + (most - preset >= CALLS));
        }
        same(5 * CALLS, only(about(events, "MethodCounter", "::loops")).getLong("backEdges"));
        same(CALLS, only(about(events, "MethodCounter", "CountedPrograms::work")).getLong("backEdges"));
    }

    public static void countsAreExactInEveryTier() throws Exception {
        for (String tier : TIERS) checkCounts(tier, 0);
    }

    public static void countsPass31And32Bits() throws Exception {
        for (long preset : List.of((1L << 31) - 100, (1L << 32) - 100)) {
            for (String tier : List.of("-Xint", "-Xbatch")) checkCounts(tier + " -XX:CounterPreset=" + preset, preset);
        }
    }

    public static void nothingIsCountedByDefault() throws Exception {
        Run run = Run.start("", "CountedPrograms", "waits");
        while (!run.readLine().equals("ready")) { }
        contains(run.jcmd("VM.invocations"), "-XX:+CountInvocations");
        run.finish(0);
        same(List.of(), all(Run.read(Run.FILE), "MethodCounter"));
    }

    static long first(String line) {
        return Long.parseLong(line.strip().split(" ")[0]);
    }

    public static void histogramAtExitAndByCommand() throws Exception {
        Run run = Run.startExactly(null, command("-XX:+PrintInvocations -XX:CounterPreset=5000000000", "waits"));
        run.readLine();
        String top = run.jcmd("VM.invocations 1").replaceAll(" +", " ");
        contains(top, "Method\n 5001000000 0 int CountedPrograms.leaf(int)\n\n");
        contains(run.jcmd("VM.invocations some"), "'some' is not a number");

        String[] parts = run.finish(0).out.split("\n\n");
        List<Long> counts = parts[0].lines().skip(1).map(line -> -first(line)).toList();
        same(counts.stream().sorted().toList(), counts);
        same(List.of("total", "static", "virtual", "final", "synchronized", "native"),
                parts[1].lines().map(line -> line.replaceAll(".* ", "")).toList());
        List<Long> totals = parts[1].lines().map(CounterTests::first).toList();
        same(-counts.stream().mapToLong(Long::longValue).sum(), totals.getFirst());
        same(totals.getFirst(), totals.get(1) + totals.get(2) + totals.get(3));
    }

    public static void unloadedClassesReportTheirCounts() throws Exception {
        List<RecordedEvent> events = Run.record("method-timing=CountedPrograms$Plugin::applyAsInt",
                command("-XX:+CountInvocations -Xbatch", "unloads"));
        long calls = CountedPrograms.ROUNDS;
        for (String type : List.of("MethodCounter", "MethodTiming")) {
            same(List.of(calls, calls, calls),
                    about(events, type, "Plugin::applyAsInt").stream().map(e -> e.getLong("invocations")).toList());
        }
        same(3 * calls, only(about(events, "MethodCounter", "::leaf")).getLong("invocations"));
        contains(Run.jfr("print", "--events", "godwit.MethodCounter"), "CountedPrograms.leaf(int)");
    }

    public static void timingSeesEveryWayOut() throws Exception {
        for (String tier : TIERS) {
            List<RecordedEvent> events = Run.record(
                    "method-timing=CountedPrograms::passesOn;::catchesOwn;@CountedPrograms$Watched", command(tier, "timed"));
            same(List.of("catchesOwn 3000", "neverCalled 0", "passesOn 3000", "sleeps 3"), all(events, "MethodTiming")
                    .stream().map(e -> nameIn(e).replaceAll(".*:", "") + " " + e.getLong("invocations")).sorted().toList());
            RecordedEvent sleeps = only(about(events, "MethodTiming", "::sleeps"));
            List<Duration> times = Stream.of("minimum", "average", "maximum").map(sleeps::getDuration).toList();
            same(times.stream().sorted().distinct().toList(), times);
            assert times.get(1).toMillis() >= 13 && times.get(2).toMillis() >= 29 : sleeps;
        }
        contains(Run.jfr("view", "--width", "200", "method-timing"), "CountedPrograms.passesOn()", "3,000");
    }

    public static void tracesBeginAtTheCaller() throws Exception {
        List<RecordedEvent> events =
                Run.record("method-trace=CountedPrograms::fail;CountedPrograms::sleeps", command("-Xbatch", "timed"));
        List<RecordedEvent> failures = about(events, "MethodTrace", "::fail");
        same(3000, failures.size());
        for (RecordedEvent failure : failures) same(List.of("passesOn", "timed"), methodsOf(failure).subList(0, 2));
        assert about(events, "MethodTrace", "::sleeps").getFirst().getDuration().toMillis() >= 30;
        contains(Run.jfr("view", "--width", "200", "method-calls"), "CountedPrograms.fail()");

        events = Run.record("method-trace=CountedPrograms::sleeps,jdk.MethodTrace#threshold=1h", command("-Xbatch", "timed"));
        same(List.of(), all(events, "MethodTrace"));
    }

    public static void timingStartsAndStopsInCompiledCode() throws Exception {
        Run.startExactly(null, command("-Xbatch", "timedTwice")).finish(0);
        for (long number = 1; number <= 2; number++) {
            List<RecordedEvent> events = Run.read(Run.FOLDER.resolve(number + ".jfr"));
            same(number * 50_000, all(events, "MethodTiming").getLast().getLong("invocations"));
        }
    }

    public static void aBadFilterIsRefused() throws Exception {
        Run run = Run.start("method-timing=java.util.*", "CountedPrograms", "timed").finish(1);
        contains(run.out + run.err, "'java.util.*' is no method filter");
    }
}

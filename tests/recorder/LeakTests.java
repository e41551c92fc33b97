// Runs on HotSpot: starts the programs of Leaks on Godwit, and reads the old-object samples that it recorded.
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedObject;

public class LeakTests {
    static final String PROFILE = "settings=profile", PATHS = PROFILE + ",path-to-gc-roots=true";

    public static void reportsAProgramThatOnlyLeaks() throws Exception {
        List<RecordedEvent> samples = samplesOf("[J", Run.record(PROFILE, "Leaks", "onlyLeak"));
        assert samples.size() > 50 && samples.size() <= 256 : samples.size();
        for (RecordedEvent sample : samples) {
            assert siteOf(sample).equals("Leaks.leak") && sample.getThread().getJavaName().equals("main") : sample;
            assert sample.getLong("objectSize") == 16_016 && sample.getInt("arrayElements") == 2000 : sample;
            assert sample.getInstant("allocationTime").plus(sample.getDuration("objectAge")).equals(sample.getStartTime());
            assert sample.getValue("root") == null && sample.getValue("object.referrer") == null : sample;
        }
    }

    public static void reportsNoGarbage() throws Exception {
        List<RecordedEvent> events = Run.record(PROFILE, "Leaks", "leakAmongGarbage");
        assert !samplesOf("[J", events).isEmpty() && samplesOf("[I", events).isEmpty();
    }

    public static void keepsToTheQueueSize() throws Exception {
        var events = Run.record(PATHS, "-XX:FlightRecorderOptions:old-object-queue-size=7", "Leaks", "onlyLeak");
        assert samplesOf("[J", events).size() == 7;
    }

    public static void namesAStaticList() throws Exception {
        for (String mode : List.of("-Xmixed", "-XX:+StressGC")) {
            assertHeldByTheList(samplesOf("[J", Run.record(PATHS, mode, "Leaks", "leakAmongGarbage")));
        }
    }

    public static void skipsTheMiddleOfADeepList() throws Exception {
        List<RecordedEvent> samples = samplesOf("[B", Run.record(PATHS, "Leaks", "deepList"));
        samples.removeIf(sample -> !siteOf(sample).equals("Leaks$Node.<init>"));
        assert samples.stream().filter(sample -> referrersOf(sample).size() == 199).count() > 50;
        for (RecordedEvent sample : samples) {
            List<RecordedObject> referrers = referrersOf(sample);
            assert referrers.size() < 200 && referrers.getLast().getString("field.name").equals("head") : sample;
            for (int i = 0; i < referrers.size(); i++) {
                int skip = referrers.get(i).getInt("skip");
                assert skip == 0 || i == 99 && referrers.size() == 199 && skip <= 5002 - 200 : sample;
            }
        }
    }

    public static void namesAFrameAndFollowsNoSoftReference() throws Exception {
        List<RecordedEvent> events = Run.record(PATHS, "Leaks", "localAndSoft");
        assert samplesOf("[I", events).isEmpty() && !samplesOf("[J", events).isEmpty();
        for (RecordedEvent sample : samplesOf("[J", events)) {
            assert sample.getString("root.description").equals("Thread Name: main, in Leaks.localAndSoft") : sample;
            assert sample.getString("root.system").equals("Threads") : sample;
            assert sample.getString("root.type").equals("Stack Variable") : sample;
        }
    }

    public static void keepsTheStackOfAnUnloadedClass() throws Exception {
        List<RecordedEvent> samples = samplesOf("[J", Run.record(PROFILE, "-Xbatch", "Leaks", "unloadedAllocator"));
        assert !samples.isEmpty();
        for (RecordedEvent sample : samples) {
            var frames = sample.getStackTrace().getFrames();
            assert siteOf(sample).equals("Leaks$Plugin.get") && frames.getFirst().getLineNumber() > 0 : sample;
            assert frames.get(1).getMethod().getName().equals("allocateInPlugin") : sample;
        }
    }

    public static void followsAnInstanceToItsClass() throws Exception {
        List<RecordedEvent> samples = samplesOf("[F", Run.record(PATHS, "Leaks", "loaderLeak"));
        assert !samples.isEmpty();
        for (RecordedEvent sample : samples) {
            assert pathOf(sample).equals("[] elementData CACHE <class> [] elementData KEPT") : sample;
        }
    }

    public static void reportsWhenTheHeapIsExhausted() throws Exception {
        Run.start(PROFILE, "-Xmx32m", "Leaks", "exhaust").finish(3);
        assertHeldByTheList(samplesOf("[J", Run.read(Run.FILE)));
    }

    public static void keepsThreadAndStackAcrossChunks() throws Exception {
        Run.start("settings=none", "Leaks", "deadThreadAndLaterChunks").finish(0);
        List<RecordedEvent> samples = samplesOf("[J", Run.read(Run.FOLDER.resolve("last.jfr")));
        assertHeldByTheList(samples);
        for (RecordedEvent sample : samples) assert sample.getThread().getJavaName().equals("leaker") : sample;
    }

    public static void findsPathsForJcmd() throws Exception {
        Run run = Run.start(PROFILE, "Leaks", "leakAndWait");
        run.readLine();
        Path dump = Run.FOLDER.resolve("dump.jfr");
        run.jcmd("JFR.dump path-to-gc-roots=true filename=" + dump);
        run.finish(0);
        assertHeldByTheList(samplesOf("[J", Run.read(dump)));
    }

    public static void theViewNamesTheSamplesLeak() throws Exception {
        Run.record(PATHS, "-Xmx256m", "Leak");
        String view = Run.jfr("view", "memory-leaks-by-site");
        assert view.contains("Leak.serve(int)") : view;
        String chains = Run.jfr("print", "--events", "OldObjectSample");
        assert chains.contains("inFlight") : chains;
    }

    static void assertHeldByTheList(List<RecordedEvent> samples) {
        assert !samples.isEmpty();
        for (RecordedEvent sample : samples) {
            List<RecordedObject> referrers = referrersOf(sample);
            assert siteOf(sample).equals("Leaks.leak") && pathOf(sample).equals("[] elementData KEPT") : sample;
            assert referrers.get(0).getInt("array.index") < referrers.get(0).getInt("array.size") : sample;
            assert referrers.get(1).getString("object.description").startsWith("Size: ") : sample;
            assert referrers.get(2).getString("object.description").equals("Class Name: Leaks") : sample;
            assert sample.getString("root.system").equals("Class Loader Data") : sample;
        }
    }

    /** Those of one class that a program of Leaks has allocated. */
    static List<RecordedEvent> samplesOf(String type, List<RecordedEvent> events) {
        return new ArrayList<>(events.stream().filter(event -> event.getEventType().getName().equals("jdk.OldObjectSample")
                && event.getClass("object.type").getName().equals(type) && siteOf(event).startsWith("Leaks")).toList());
    }

    static String siteOf(RecordedEvent sample) {
        if (sample.getStackTrace() == null) return "";
        var method = sample.getStackTrace().getFrames().getFirst().getMethod();
        return method.getType().getName() + "." + method.getName();
    }

    static List<RecordedObject> referrersOf(RecordedEvent sample) {
        List<RecordedObject> referrers = new ArrayList<>();
        for (RecordedObject each = sample.getValue("object.referrer"); each != null; each = each.getValue("object.referrer")) {
            referrers.add(each);
        }
        return referrers;
    }

    static String pathOf(RecordedEvent sample) {
        return String.join(" ", referrersOf(sample).stream()
                .map(each -> each.getValue("field") == null ? "[]" : each.getString("field.name")).toList());
    }
}

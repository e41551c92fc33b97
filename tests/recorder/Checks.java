import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;

/** What the tests share. Its main method runs one, given its class and its name. */
public class Checks {
    static final String FAST_SAMPLES = "jdk.ExecutionSample#period=2ms";

    public static void main(String[] args) throws Throwable {
        if (!Checks.class.desiredAssertionStatus()) throw new IllegalStateException("these tests need -ea");
        Run.emptyFolder();
        try {
            Class.forName(args[0]).getMethod(args[1]).invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    /** How many of the "count" workload's threads there are. None may be missing in between. */
    static int countedThreads(List<RecordedEvent> events) {
        List<Integer> numbers = all(events, "ThreadStart").stream().map(e -> e.getThread().getJavaName())
                .filter(name -> name.matches("\\d+")).map(Integer::valueOf).sorted().toList();
        same(IntStream.range(0, numbers.size()).boxed().toList(), numbers);
        return numbers.size();
    }

    static boolean isLast(byte[] chunk) {
        return (chunk[67] & 2) != 0;
    }

    static List<RecordedEvent> all(List<RecordedEvent> events, String type) {
        return events.stream().filter(e -> e.getEventType().getName().endsWith("." + type)).toList();
    }

    static List<RecordedEvent> samplesIn(List<RecordedEvent> events, String method) {
        List<RecordedEvent> samples =
                all(events, "ExecutionSample").stream().filter(e -> methodsOf(e).getFirst().equals(method)).toList();
        assert !samples.isEmpty() : "no sample in " + method;
        return samples;
    }

    static RecordedFrame top(RecordedEvent event) {
        return event.getStackTrace().getFrames().getFirst();
    }

    static List<String> methodsOf(RecordedEvent event) {
        return event.getStackTrace().getFrames().stream().map(frame -> frame.getMethod().getName()).toList();
    }

    static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) Thread.sleep(5);
    }

    static <T> T only(List<T> list) {
        assert list.size() == 1 : list;
        return list.getFirst();
    }

    static <T> void mostly(List<T> list, Predicate<T> condition) {
        List<T> others = list.stream().filter(condition.negate()).toList();
        assert others.size() <= list.size() / 5 : others.size() + " are like " + others.getFirst();
    }

    static void same(Object expected, Object actual) {
        assert Objects.equals(expected, actual) : "expected " + expected + "\nbut got " + actual;
    }

    static void contains(String text, String... parts) {
        for (String part : parts) assert text.contains(part) : "'" + part + "' is not in:\n" + text;
    }
}

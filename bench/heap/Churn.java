package heap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * Builds a live set and allocates beside it, in two equal rounds. The cold time includes the building.
 *
 * <pre>Churn pattern live-megabytes [sleeping-threads]</pre>
 *
 * Given a number of threads, it also records the VM's pauses and reports them.
 */
public final class Churn {
    private static final String PAUSE = "jdk.GCPhasePause", SAFEPOINT = "jdk.SafepointBegin",
            STALL = "jdk.ZAllocationStall";

    private Churn() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        int liveMegabytes = Integer.parseInt(args[1]);
        if (args.length == 2) {
            churn(args[0], liveMegabytes);
            return;
        }
        for (int i = 0; i < Integer.parseInt(args[2]); i++) {
            Thread.ofPlatform().daemon().start(() -> {
                while (true) LockSupport.park();
            });
        }
        Path file = Files.createTempFile("pauses", ".jfr");
        try (Recording recording = new Recording()) {
            for (String event : List.of(PAUSE, SAFEPOINT, STALL)) recording.enable(event).withThreshold(Duration.ZERO);
            recording.start();
            churn(args[0], liveMegabytes);
            recording.dump(file);
            reportPauses(RecordingFile.readAllEvents(file));
        } finally {
            Files.delete(file);
        }
    }

    private static void churn(String name, int liveMegabytes) throws InterruptedException {
        int steps = Math.max(2000, 2 * liveMegabytes);
        Ticker ticker = new Ticker();
        long start = System.nanoTime();
        Pattern pattern = Pattern.named(name, (long) liveMegabytes << 20);
        for (String round : List.of("cold", "warm")) {
            long checksum = 0;
            for (int i = 0; i < steps; i++) checksum += pattern.step();
            long end = System.nanoTime();
            System.out.println(checksum + "\n@figure " + round + " " + (end - start));
            start = end;
        }
        System.out.println("@figure gap " + ticker.stop());
    }

    private static void reportPauses(List<RecordedEvent> events) {
        System.out.println("@figure pause " + nanosOf(PAUSE, events).getMax());
        System.out.println("@figure toSafepoint " + nanosOf(SAFEPOINT, events).getMax());
        System.out.println("@figure stalled " + nanosOf(STALL, events).getSum());
    }

    private static LongSummaryStatistics nanosOf(String type, List<RecordedEvent> events) {
        return events.stream().filter(event -> event.getEventType().getName().equals(type))
                .mapToLong(event -> event.getDuration().toNanos()).summaryStatistics();
    }
}

package heap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Records the VM's pauses until it is closed, and then prints them as figures. */
final class PauseReport implements AutoCloseable {
    private static final String PAUSE = "jdk.GCPhasePause", SAFEPOINT = "jdk.SafepointBegin",
            STALL = "jdk.ZAllocationStall";

    private final Recording recording = new Recording();

    PauseReport() {
        for (String event : List.of(PAUSE, SAFEPOINT, STALL)) recording.enable(event).withThreshold(Duration.ZERO);
        recording.start();
    }

    @Override
    public void close() throws IOException {
        Path file = Files.createTempFile("pauses", ".jfr");
        try (recording) {
            recording.dump(file);
            List<RecordedEvent> events = RecordingFile.readAllEvents(file);
            System.out.println("@figure pause " + nanosOf(PAUSE, events).getMax());
            System.out.println("@figure toSafepoint " + nanosOf(SAFEPOINT, events).getMax());
            System.out.println("@figure stalled " + nanosOf(STALL, events).getSum());
        } finally {
            Files.delete(file);
        }
    }

    private static LongSummaryStatistics nanosOf(String type, List<RecordedEvent> events) {
        return events.stream().filter(event -> event.getEventType().getName().equals(type))
                .mapToLong(event -> event.getDuration().toNanos()).summaryStatistics();
    }
}

package overhead;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import runner.Failure;

/** Turns the recording of a run into figures. */
final class RecordingReader {
    private RecordingReader() {}

    /** Deletes the file, so that it cannot be taken for the next run's. */
    static void consume(Path file, Map<String, Double> figures) throws IOException {
        if (!Files.exists(file)) throw new Failure("no recording was written, though -XX:StartFlightRecording asked for one");
        figures.put(Figure.BYTES.key, (double) Files.size(file));
        figures.putAll(Map.of(Figure.EVENTS.key, 0.0, Figure.LOST_BYTES.key, 0.0, Figure.LOST_SAMPLES.key, 0.0));
        try (var recording = new RecordingFile(file)) {
            while (recording.hasMoreEvents()) add(recording.readEvent(), figures);
        } catch (IOException | RuntimeException | InternalError e) {
            throw new Failure("the recording cannot be read: " + e);
        }
        Files.delete(file);
    }

    private static void add(RecordedEvent event, Map<String, Double> figures) {
        String type = event.getEventType().getName();
        // What the recorder says of itself is not counted, or lost events could make up for themselves.
        switch (type) {
            case "godwit.RecorderCost" -> addCost(event, figures);
            case "jdk.DataLoss" -> figures.merge(Figure.LOST_BYTES.key, (double) event.getLong("amount"), Double::sum);
            case "godwit.LostExecutionSample" -> figures.merge(Figure.LOST_SAMPLES.key, 1.0, Double::sum);
            default -> {
                figures.merge(Figure.EVENTS.key, 1.0, Double::sum);
                figures.merge(Breakdown.EVENTS.key(type), 1.0, Double::sum);
            }
        }
        if (type.equals("jdk.GCPhasePause")) figures.merge(Figure.PAUSE.key, seconds(event.getDuration()), Math::max);
    }

    // The account is cumulative, so the largest values are the last.
    private static void addCost(RecordedEvent cost, Map<String, Double> figures) {
        String name = cost.getString("name");
        figures.merge(Breakdown.COST_COUNT.key(name), (double) cost.getLong("count"), Math::max);
        figures.merge(Breakdown.COST_BYTES.key(name), (double) cost.getLong("bytes"), Math::max);
        figures.merge(Breakdown.COST_SECONDS.key(name), seconds(cost.getDuration("time")), Math::max);
    }

    private static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }
}

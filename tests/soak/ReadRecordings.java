import java.nio.file.Files;
import java.nio.file.Path;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;

/** Reads every event of every recording in a folder, and fails if one is damaged or has a frame with no method. */
public class ReadRecordings {
    public static void main(String[] arguments) throws Exception {
        try (var paths = Files.newDirectoryStream(Path.of(arguments[0]), "*.jfr")) {
            for (Path path : paths) read(path);
        }
    }

    static void read(Path path) throws Exception {
        try (RecordingFile file = new RecordingFile(path)) {
            do {
                var event = file.readEvent();
                RecordedStackTrace stack = event.getStackTrace();
                if (stack == null || stack.getFrames().isEmpty()) continue;
                RecordedFrame top = stack.getFrames().getFirst();
                if (top.getMethod() == null || top.getMethod().getType() == null) {
                    throw new AssertionError(path + ": a frame of " + event.getEventType().getName() + " has no method");
                }
            } while (file.hasMoreEvents());
        }
    }
}

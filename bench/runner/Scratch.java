package runner;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** A folder for what the runs write. When this JVM ends, so do they, and the folder is removed. */
public final class Scratch {
    private static final Path FOLDER = create();

    private Scratch() {}

    public static Path file(String name) {
        return FOLDER.resolve(name);
    }

    static Path emptyFolder(String name) throws IOException {
        delete(file(name).toFile());
        return Files.createDirectory(file(name));
    }

    private static Path create() {
        try {
            Path folder = Files.createTempDirectory("godwit-runs-").toAbsolutePath();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                Meter.endRuns();
                delete(folder.toFile());
            }));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void delete(File file) {
        if (Files.isDirectory(file.toPath(), LinkOption.NOFOLLOW_LINKS)) {
            for (File child : file.listFiles()) delete(child);
        }
        file.delete();
    }
}

// Writes, lists, reads and deletes files.
package startup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public final class FileIo {
    public static void main(String[] args) throws IOException {
        Path folder = Files.createDirectory(Path.of("sightings"));
        Path file = folder.resolve("october.txt");
        try (var out = Files.newBufferedWriter(file)) {
            for (int day = 1; day <= 31; day++) out.append("godwit on day ").append(String.valueOf(day)).append('\n');
        }
        Files.copy(file, folder.resolve("copy.txt"));
        try (var files = Files.newDirectoryStream(folder)) {
            for (Path each : files) {
                System.out.println(Files.readAllLines(each).size());
                Files.delete(each);
            }
        }
        Files.delete(folder);
    }
}

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The memory of this process, in KiB. */
final class Footprint {
    static long peak() throws IOException { return status("VmHWM:"); }

    /** What is resident and belongs to no file. The heap is part of it. */
    static long anonymous() throws IOException { return status("RssAnon:"); }

    private static long status(String key) throws IOException {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(each -> each.startsWith(key)).findFirst().orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }
}

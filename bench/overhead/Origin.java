package overhead;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import runner.Failure;
import runner.Meter;

/** When, on what machine and from which commit a measurement was started. */
record Origin(String time, String commit, String processor, int cores, long memoryBytes, String system, double loadAverage) {
    static Origin now(Meter meter) throws IOException, InterruptedException {
        var system = ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class);
        String processor = Files.readAllLines(Path.of("/proc/cpuinfo")).stream().filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip()).findFirst().orElse(system.getArch());
        return new Origin(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(), commitAt(Path.of("."), meter), processor,
                system.getAvailableProcessors(), system.getTotalMemorySize(),
                system.getName() + " " + system.getVersion(), system.getSystemLoadAverage());
    }

    /** What is checked out there, with "-dirty" if it was changed; null without git or a work tree. */
    static String commitAt(Path folder, Meter meter) throws IOException, InterruptedException {
        try {
            return meter.run(List.of("git", "-C", folder.toString(), "describe", "--always", "--dirty", "--abbrev=40",
                    "--exclude=*")).output().strip();
        } catch (Failure _) {
            return null;
        }
    }
}

package overhead;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import runner.Configuration;

/** What is switched on in a VM: a recording with the given parameters, unless they are null, and further options. */
record Mode(String name, String recording, List<String> options) {
    static final Mode OFF = new Mode("off", null, List.of());
    static final Mode DEFAULT = recording("default", "settings=default");
    static final Mode PROFILE = recording("profile", "settings=profile");
    /** So many events that the cost of one can be measured in a short run. */
    static final Mode DENSE = recording("dense", "settings=profile,jdk.JavaExceptionThrow#throttle=off,"
            + "jdk.ThreadPark#threshold=0ms,jdk.JavaMonitorEnter#threshold=0ms,jdk.JavaMonitorWait#threshold=0ms");
    static final Mode COUNTERS = new Mode("counters", DEFAULT.recording, List.of("-XX:+CountInvocations"));
    static final List<Mode> BUILT_IN = List.of(OFF, DEFAULT, PROFILE, DENSE, COUNTERS);

    static Mode recording(String name, String parameters) {
        return new Mode(name, parameters, List.of());
    }

    /** As the value of a recording's parameter. */
    static String quoted(Path file) {
        return file.toString().matches(".*[, ].*") ? "\"" + file + "\"" : file.toString();
    }

    Configuration on(Vm vm, String configurationName, Path file) {
        List<String> command = new ArrayList<>(vm.command());
        command.addAll(options);
        if (recording != null) {
            // HotSpot's notice would go to stdout, with the process id in it.
            if (!vm.isGodwit()) command.add("-Xlog:jfr+startup=off");
            command.add("-XX:StartFlightRecording:filename=" + quoted(file) + "," + recording);
        }
        return new Configuration(configurationName, command);
    }
}

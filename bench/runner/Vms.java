package runner;

import java.nio.file.Path;
import java.util.List;

/** The configurations that suites have in common. A suite makes others with {@link Configuration#with}. */
public final class Vms {
    public static final Configuration GODWIT_UNRECORDED =
            new Configuration("godwit-unrecorded", Build.FOLDER.resolve("godwit").toString());
    public static final Configuration GODWIT = recording("godwit", GODWIT_UNRECORDED, "settings=default");
    public static final Configuration GODWIT_INT = GODWIT_UNRECORDED.with("godwit-int", "-Xint");

    public static final Configuration HOTSPOT =
            new Configuration("hotspot", Path.of(System.getProperty("java.home"), "bin", "java").toString());
    public static final Configuration HOTSPOT_RECORDED = recording("hotspot-recorded", HOTSPOT, "settings=default");
    public static final Configuration C2 = HOTSPOT.with("c2", "-XX:+UseZGC");
    public static final Configuration C1 = C2.with("c1", "-XX:TieredStopAtLevel=1");
    public static final Configuration C1_UNSHARED = C1.with("c1-unshared", "-Xshare:off");
    public static final Configuration HOTSPOT_INT = C2.with("hotspot-int", "-Xint");

    static final List<Configuration> ALL =
            List.of(GODWIT, GODWIT_UNRECORDED, GODWIT_INT, HOTSPOT, HOTSPOT_RECORDED, C2, C1, C1_UNSHARED, HOTSPOT_INT);

    private Vms() {}

    /** With a recording that has these parameters and goes to a scratch file. */
    public static Configuration recording(String name, Configuration vm, String parameters) {
        // HotSpot's notice would go to stdout, with the process id in it.
        Configuration silent = vm.command().getFirst().endsWith("/godwit") ? vm : vm.with(name, "-Xlog:jfr+startup=off");
        return silent.with(name, "-XX:StartFlightRecording:filename=" + Scratch.file("run.jfr") + "," + parameters);
    }
}

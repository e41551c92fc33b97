package overhead;

import runner.Sample;
import runner.Table;

/** What is reported of every run. All but the first three come from the run's recording. */
enum Figure {
    WALL("wall time", Sample.WALL, "s", 1),
    CPU("CPU time", Sample.CPU, "s", 1),
    MEMORY("peak memory", Sample.MEMORY, "MiB", 1 << 20),
    PAUSE("longest pause", "longestPauseSeconds", "ms", 1e-3),
    EVENTS("events written", "events", "", 1),
    BYTES("bytes written", "recordingBytes", "KiB", 1 << 10),
    LOST_BYTES("bytes of events lost", "lostBytes", "", 1),
    LOST_SAMPLES("samples lost", "lostSamples", "", 1);

    final String title;
    final String key;
    private final String unit;
    private final double unitSize;

    Figure(String title, String key, String unit, double unitSize) {
        this.title = title;
        this.key = key;
        this.unit = unit;
        this.unitSize = unitSize;
    }

    String format(double value) {
        if (Double.isNaN(value)) return "-";
        return unit.isEmpty() ? String.valueOf(Math.round(value)) : Table.number(value / unitSize) + " " + unit;
    }
}

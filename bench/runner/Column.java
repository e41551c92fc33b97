package runner;

/**
 * One table of a suite's results: a figure of the runs, of which less is better, in a unit of the given size. As a
 * speed it is shown as the baseline's over the other's, and otherwise the other way up.
 */
public record Column(String title, String figure, String unit, double unitSize, boolean asSpeed) {
    public static final Column WALL = new Column("Wall time", Sample.WALL, "ms", 1e-3, false);
    public static final Column CPU = new Column("CPU time", Sample.CPU, "ms", 1e-3, false);
    public static final Column MEMORY = new Column("Peak resident memory", Sample.MEMORY, "MiB", 1 << 20, false);
    /** For the workloads that {@link Pace#kernel} makes. */
    public static final Column SPEED = new Column("Speed", "nanos", "ms", 1e6, true);
}

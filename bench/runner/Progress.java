package runner;

import java.time.Duration;

/** Says on stderr what is running: in one changing line on a terminal, and in a line now and then in a log. */
public final class Progress {
    private static final boolean ON_TERMINAL = System.console() != null && System.console().isTerminal();
    private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);
    private static final String ERASE_LINE = "\r\033[K";

    private long nextLogNanos = System.nanoTime();
    private String stage = "";

    /** Names what the following steps belong to. */
    public Progress at(String newStage) {
        stage = newStage;
        return this;
    }

    void step(String step) {
        if (ON_TERMINAL) {
            System.err.printf("%s%.79s", ERASE_LINE, stage + ": " + step);
        } else if (System.nanoTime() - nextLogNanos >= 0) {
            System.err.println(stage + ": " + step);
            nextLogNanos = System.nanoTime() + LOG_INTERVAL.toNanos();
        }
    }

    public void clear() {
        if (ON_TERMINAL) System.err.print(ERASE_LINE);
    }
}

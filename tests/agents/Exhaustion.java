/** An agent hears of it before the program does. */
public class Exhaustion {
    static Object kept;

    static void exhaust(String title, Runnable action) {
        try {
            action.run();
        } catch (OutOfMemoryError e) {
            Agent.printTrace(title);
        }
    }

    public static void main(String[] arguments) {
        Agent.enable(true, Agent.RESOURCE_EXHAUSTED);
        exhaust("heap", () -> kept = new long[1 << 28]);
        exhaust("threads", () -> new Thread(null, () -> {}, "greedy", 1L << 56).start());
    }
}

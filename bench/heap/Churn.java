package heap;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Builds a live set and allocates beside it, in two equal rounds. The cold time includes the building.
 *
 * <pre>Churn pattern live-megabytes [sleeping-threads]</pre>
 *
 * Given a number of threads, it also records the VM's pauses and reports them.
 */
public final class Churn {
    private Churn() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        int liveMegabytes = Integer.parseInt(args[1]);
        if (args.length == 2) {
            churn(args[0], liveMegabytes);
            return;
        }
        for (int i = 0; i < Integer.parseInt(args[2]); i++) {
            Thread.ofPlatform().daemon().start(() -> {
                while (true) LockSupport.park();
            });
        }
        try (PauseReport _ = new PauseReport()) {
            churn(args[0], liveMegabytes);
        }
    }

    private static void churn(String name, int liveMegabytes) throws InterruptedException {
        int steps = Math.max(2000, 2 * liveMegabytes);
        Ticker ticker = new Ticker();
        long start = System.nanoTime();
        Pattern pattern = Pattern.named(name, (long) liveMegabytes << 20);
        for (String round : List.of("cold", "warm")) {
            long checksum = 0;
            for (int i = 0; i < steps; i++) checksum += pattern.step();
            long end = System.nanoTime();
            System.out.println(checksum + "\n@figure " + round + " " + (end - start));
            start = end;
        }
        System.out.println("@figure gap " + ticker.stop());
    }
}

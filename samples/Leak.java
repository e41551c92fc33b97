// A server remembers each request in a map and forgets to remove those that fail. Run it with -Xmx256m.
// Record it with settings=profile,path-to-gc-roots=true. Then `jfr view memory-leaks-by-site` names the allocation,
// and `jfr print --events OldObjectSample` the map that holds it.
import java.util.HashMap;
import java.util.Map;

public class Leak {
    static final long DURATION_NANOS = 2_500_000_000L;
    static final int REQUEST_BYTES = 16 * 1024;
    static final int REQUESTS_PER_MILLISECOND = 50;

    static final Map<Integer, byte[]> inFlight = new HashMap<>();

    static void serve(int id) {
        inFlight.put(id, new byte[REQUEST_BYTES]);
        boolean failed = id % 16 == 0;
        if (failed) return; // The mistake: the request stays in the map.
        inFlight.remove(id);
    }

    public static void main(String[] args) throws InterruptedException {
        long end = System.nanoTime() + DURATION_NANOS;
        int served = 0;
        while (System.nanoTime() < end) {
            for (int i = 0; i < REQUESTS_PER_MILLISECOND; i++) serve(served++);
            Thread.sleep(1);
        }
        long megabytes = (long) inFlight.size() * REQUEST_BYTES >> 20;
        System.out.println("Served " + served + " requests and leaked " + inFlight.size() + " (" + megabytes + " MB)");
    }
}

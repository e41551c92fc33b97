// Events: a thread that parks a fixed number of times with its permit at hand, and so never waits. Where parks are
// recorded without a threshold, the recorder does a good part of this program's work.
package loads;

import java.util.concurrent.locks.LockSupport;

public final class Parking {
    public static void main(String[] args) {
        long checksum = 1;
        for (long i = 60_000L * Integer.parseInt(args[0]); i > 0; i--) checksum = descend((int) (i & 15), checksum);
        System.out.println(checksum);
    }

    static long descend(int depth, long value) {
        if (depth > 0) return descend(depth - 1, value) + depth;
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park(Parking.class);
        for (int i = 0; i < 1000; i++) value = value * 31 + (value >>> 17);
        return value;
    }
}

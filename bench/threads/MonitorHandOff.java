// Two virtual threads that take turns through wait and notify.
package threads;

import java.util.function.LongSupplier;

public class MonitorHandOff implements LongSupplier {
    private int turn;

    Thread.Builder builder() {
        return Thread.ofVirtual();
    }

    @Override
    public long getAsLong() {
        turn = 0;
        Team.run(builder(), 2, member -> { for (int i = 0; i < 1000; i++) takeTurn(member); });
        return turn;
    }

    private synchronized void takeTurn(int member) throws InterruptedException {
        while (turn % 2 != member) wait();
        turn++;
        notify();
    }

    public static final class PlatformHandOff extends MonitorHandOff {
        @Override
        Thread.Builder builder() {
            return Thread.ofPlatform();
        }
    }
}

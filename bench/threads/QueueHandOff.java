// Two virtual threads that pass a number back and forth through blocking queues.
package threads;

import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.LongSupplier;

public final class QueueHandOff implements LongSupplier {
    private final List<BlockingQueue<Integer>> inboxes = List.of(new ArrayBlockingQueue<>(1), new ArrayBlockingQueue<>(1));

    @Override
    public long getAsLong() {
        inboxes.getFirst().add(0);
        Team.run(Thread.ofVirtual(), 2, member -> {
            for (int i = 0; i < 5000; i++) inboxes.get(1 - member).put(inboxes.get(member).take() + 1);
        });
        return inboxes.getFirst().remove();
    }
}

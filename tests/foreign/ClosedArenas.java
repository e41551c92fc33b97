import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.CountDownLatch;

/** A shared arena is closed under a compiled loop that reads it. Its memory is large enough to be unmapped. */
public class ClosedArenas {
    static long read(MemorySegment memory, long times) {
        long sum = 0;
        for (long i = 0; i < times; i++) sum += memory.get(ValueLayout.JAVA_BYTE, i & 0xFFF);
        return sum;
    }

    public static void main(String[] arguments) throws Exception {
        for (int round = 0; round < 4; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment memory = arena.allocate(40 << 20);
            CountDownLatch isWarm = new CountDownLatch(1);
            Thread reader = Thread.ofPlatform().start(() -> {
                try {
                    for (int i = 0; i < 5000; i++) read(memory, 100);
                    isWarm.countDown();
                    read(memory, Long.MAX_VALUE);
                } catch (IllegalStateException e) {
                    System.out.println(e.getMessage());
                }
            });
            isWarm.await();
            Thread.sleep(100);
            arena.close();
            reader.join();
        }
    }
}

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Litmus tests of the memory model. Two threads act at once on each of many new objects, which the collector is moving,
 * and no object may end in a state that the model forbids.
 *
 * <p>Arguments: the least number of rounds, and the least number of seconds.
 */
public class Litmus {
    static final class Box {
        int value;

        Box(int value) { this.value = value; }
    }

    record Frozen(int number, int[] numbers, Box box) {}

    static final class State {
        final Box original = new Box(0);
        final Object[] cells = {original, original};
        final byte[] bytes = new byte[2];
        volatile int x, y;
        volatile long wide;
        volatile Box left = original, right = original;
        int plainX, plainY;
        Box plainBox = original;
        Frozen frozen;
        /** What each thread saw. */
        int first = -1, second = -1;
    }

    record Test(String name, Consumer<State> one, Consumer<State> other, Predicate<State> isForbidden) {}

    static final VarHandle X = field("x", int.class), LEFT = field("left", Box.class);
    static final VarHandle PLAIN_BOX = field("plainBox", Box.class);
    static final VarHandle CELL = MethodHandles.arrayElementVarHandle(Object[].class);
    static final VarHandle BYTE = MethodHandles.arrayElementVarHandle(byte[].class);

    static VarHandle field(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(State.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static boolean bothMissed(State s) { return s.first == 0 && s.second == 0; }

    static boolean notOneWinner(State s) { return s.first + s.second != 1; }

    static int bit(boolean value) { return value ? 1 : 0; }

    static Box lazily(State s, int value) {
        if (s.left == s.original) {
            synchronized (s) {
                if (s.left == s.original) s.left = new Box(value);
            }
        }
        return s.left;
    }

    /** The model allows this outcome, so its count shows how well the threads overlap. */
    static final Test CONTROL = new Test("control: plain store, then load",
            s -> { s.plainX = 1; s.first = s.plainY; },
            s -> { s.plainY = 1; s.second = s.plainX; }, Litmus::bothMissed);

    static final List<Test> TESTS = List.of(
            CONTROL,
            new Test("volatile store, then load",
                    s -> { s.x = 1; s.first = s.y; },
                    s -> { s.y = 1; s.second = s.x; }, Litmus::bothMissed),
            new Test("the same with references",
                    s -> { s.left = new Box(1); s.first = s.right.value; },
                    s -> { s.right = new Box(1); s.second = s.left.value; }, Litmus::bothMissed),
            new Test("the same in an array",
                    s -> { CELL.setVolatile(s.cells, 0, null); s.first = bit(CELL.getVolatile(s.cells, 1) == null); },
                    s -> { CELL.setVolatile(s.cells, 1, null); s.second = bit(CELL.getVolatile(s.cells, 0) == null); },
                    Litmus::bothMissed),
            new Test("the same with fences",
                    s -> { s.plainX = 1; VarHandle.fullFence(); s.first = s.plainY; },
                    s -> { s.plainY = 1; VarHandle.fullFence(); s.second = s.plainX; }, Litmus::bothMissed),
            // The reader's first load is there for a compiler to reuse wrongly.
            new Test("a message behind a volatile flag",
                    s -> { s.plainX = 1; s.x = 1; },
                    s -> { s.first = s.plainX; if (s.x == 1) s.second = s.plainX; }, s -> s.second == 0),
            new Test("a message behind release and acquire",
                    s -> { s.plainX = 1; PLAIN_BOX.setRelease(s, new Box(1)); },
                    s -> {
                        s.first = s.plainX;
                        Box box = (Box) PLAIN_BOX.getAcquire(s);
                        if (box != s.original) s.second = s.plainX & box.value;
                    }, s -> s.second == 0),
            new Test("a message behind a monitor",
                    s -> { synchronized (s) { s.plainX = 1; s.plainY = 1; } },
                    s -> { s.first = s.plainX; synchronized (s) { s.second = bit(s.plainX == s.plainY); } },
                    s -> s.second == 0),
            new Test("volatile loads never go back",
                    s -> s.left = new Box(1),
                    s -> { s.first = s.left.value; s.second = s.left.value; }, s -> s.first > s.second),
            new Test("a volatile long is whole",
                    s -> s.wide = -1,
                    s -> s.second = Long.bitCount(s.wide), s -> s.second % 64 != 0),
            new Test("final fields through a race",
                    s -> s.frozen = new Frozen(1, new int[] {1}, new Box(1)),
                    s -> {
                        Frozen seen = s.frozen;
                        if (seen != null) s.second = seen.number & seen.numbers[0] & seen.box.value;
                    }, s -> s.second == 0),
            new Test("double-checked locking",
                    s -> s.first = lazily(s, 1).value,
                    s -> s.second = lazily(s, 2).value, s -> s.first != s.second || s.first == 0),
            // The expected object moves, so the field may hold its old address.
            new Test("one compareAndSet wins",
                    s -> s.first = bit(LEFT.compareAndSet(s, s.original, new Box(1))),
                    s -> s.second = bit(LEFT.compareAndSet(s, s.original, new Box(2))),
                    s -> notOneWinner(s) || s.left.value != 1 + s.second),
            new Test("compareAndSet wins against a load",
                    s -> s.first = bit(CELL.compareAndSet(s.cells, 0, s.original, null)),
                    s -> s.second = bit(s.cells[0] == null), s -> s.first == 0 || s.cells[0] != null),
            new Test("one exchange gets the original",
                    s -> s.first = bit((Box) LEFT.getAndSet(s, new Box(1)) == s.original),
                    s -> s.second = bit((Box) LEFT.compareAndExchange(s, s.original, new Box(2)) == s.original),
                    Litmus::notOneWinner),
            new Test("additions are atomic",
                    s -> s.first = (int) X.getAndAdd(s, 1),
                    s -> s.second = (int) X.getAndAdd(s, 1), s -> notOneWinner(s) || s.x != 2),
            new Test("compareAndSet spares the next byte",
                    s -> s.first = bit(BYTE.compareAndSet(s.bytes, 0, (byte) 0, (byte) 1)),
                    s -> s.bytes[1] = 1, s -> s.first + s.bytes[0] + s.bytes[1] != 3),
            // Each thread may be the one that moves the box, and a load repairs the field that it reads.
            new Test("no store is lost to a move or a load",
                    s -> { s.plainBox.value = 1; s.plainBox = null; },
                    s -> s.second = bit(s.plainBox == null), s -> s.original.value != 1 || s.plainBox != null));

    static final int STATES = 4096, STRIDE = 64;

    /** A thread waits a little for the other at each stride, and so they stay abreast if each has a processor. */
    static void act(Consumer<State> actor, State[] states, AtomicInteger arrivals) {
        for (int start = 0; start < STATES; start += STRIDE) {
            int both = 2 * (start / STRIDE + 1);
            arrivals.incrementAndGet();
            for (int spin = 0; spin < 4000 && arrivals.get() < both; spin++) Thread.onSpinWait();
            for (int i = start; i < start + STRIDE; i++) actor.accept(states[i]);
        }
    }

    static int round(Test test) throws InterruptedException {
        State[] states = new State[STATES];
        for (int i = 0; i < STATES; i++) states[i] = new State();
        AtomicInteger arrivals = new AtomicInteger();
        Thread other = Thread.ofPlatform().start(() -> act(test.other, states, arrivals));
        while (arrivals.get() == 0) Thread.yield();
        act(test.one, states, arrivals);
        other.join();
        int forbidden = 0;
        for (State state : states) forbidden += bit(test.isForbidden.test(state));
        return forbidden;
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(1);
        });
        long end = System.nanoTime() + Long.parseLong(arguments[1]) * 1_000_000_000, before = collections();
        long[] counts = new long[TESTS.size()];
        long rounds = 0;
        for (; rounds < Integer.parseInt(arguments[0]) || System.nanoTime() < end || collections() == before; rounds++) {
            for (int i = 0; i < counts.length; i++) counts[i] += round(TESTS.get(i));
        }
        System.out.printf("Of %d trials each, during %d collections:%n", rounds * STATES, collections() - before);
        boolean failed = false;
        for (int i = 0; i < counts.length; i++) {
            System.out.printf("%10d  %s%n", counts[i], TESTS.get(i).name);
            failed |= counts[i] != 0 && TESTS.get(i) != CONTROL;
        }
        System.exit(bit(failed));
    }
}

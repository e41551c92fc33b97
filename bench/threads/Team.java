package threads;

import java.util.stream.IntStream;

/** Threads that run one task side by side. */
final class Team {
    interface Task { void run(int member) throws InterruptedException; }

    static void run(Thread.Builder builder, int size, Task task) {
        var members = IntStream.range(0, size).mapToObj(member -> builder.start(() -> perform(task, member))).toList();
        perform(_ -> { for (Thread member : members) member.join(); }, 0);
    }

    private static void perform(Task task, int member) {
        try {
            task.run(member);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}

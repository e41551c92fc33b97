// Two threads that call one method five billion times between them, for -XX:+PrintInvocations to count.
package threads;

public final class FiveBillionCalls {
    static long step(long value) {
        return value * 31 + 7;
    }

    public static void main(String[] args) {
        long[] results = new long[2];
        Team.run(Thread.ofPlatform(), 2, member -> {
            long value = member;
            for (long i = 0; i < 2_500_000_000L; i++) value = step(value);
            results[member] = value;
        });
        System.out.println(results[0] ^ results[1]);
    }
}

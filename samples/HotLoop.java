// Spends its time in three methods, in unequal shares. See which with: jfr view hot-methods
public class HotLoop {
    static final long DURATION_NANOS = 2_500_000_000L;

    public static void main(String[] args) {
        long end = System.nanoTime() + DURATION_NANOS;
        int rounds = 0, inside, longest, primes;
        do {
            inside = mandelbrotPoints(200);
            longest = longestCollatzChain(20_000);
            primes = countPrimes(500_000);
            rounds++;
        } while (System.nanoTime() < end);
        System.out.println(inside + " of 40000 points lie in the Mandelbrot set");
        System.out.println("The longest Collatz chain from below 20000 has " + longest + " steps");
        System.out.println("There are " + primes + " primes below 500000");
        System.out.println("Worked out " + rounds + " times");
    }

    static int mandelbrotPoints(int side) {
        int inside = 0;
        for (int point = 0; point < side * side; point++) {
            double cx = 2.5 * (point % side) / side - 2, cy = 2.5 * (point / side) / side - 1.25;
            double x = 0, y = 0;
            int step = 0;
            for (; step < 500 && x * x + y * y <= 4; step++) {
                double nextX = x * x - y * y + cx;
                y = 2 * x * y + cy;
                x = nextX;
            }
            if (step == 500) inside++;
        }
        return inside;
    }

    static int longestCollatzChain(int limit) {
        int longest = 0;
        for (int start = 1; start < limit; start++) {
            int steps = 0;
            for (long n = start; n != 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
            longest = Math.max(longest, steps);
        }
        return longest;
    }

    static int countPrimes(int limit) {
        boolean[] composite = new boolean[limit];
        int primes = 0;
        for (int n = 2; n < limit; n++) {
            if (composite[n]) continue;
            primes++;
            for (int multiple = 2 * n; multiple < limit; multiple += n) composite[multiple] = true;
        }
        return primes;
    }
}

/** Divides 100,000 times, and by a power of two in 40,000 of them. */
public class Divide {
    static int quotient(int dividend, int divisor) {
        return dividend / divisor;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum += quotient(i, i % 10 + 1);
        System.out.println(sum);
    }
}

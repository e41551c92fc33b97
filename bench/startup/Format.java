// printf and format, which load the locale's data.
package startup;

public final class Format {
    public static void main(String[] args) {
        System.out.printf("%-10s %5s %8s%n", "bird", "days", "km");
        System.out.printf("%-10s %5d %8.1f%n", "godwit", 11, 13_560.0);
        System.out.println("%,d wingbeats, ring %08x".formatted(4_750_000L, 234_684));
    }
}

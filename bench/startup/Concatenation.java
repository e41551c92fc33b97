// String concatenation, in several shapes.
package startup;

import java.util.List;

public final class Concatenation {
    public static void main(String[] args) {
        String bird = args.length > 0 ? args[0] : "godwit";
        int days = 11 + args.length;
        long metres = 13_560_000L + days;
        System.out.println("A " + bird);
        System.out.println("The " + bird + " flew " + metres + " m in " + days + " days");
        System.out.println(bird.charAt(0) + ": " + metres / 1000.0 / days + " km a day, a record: " + (days > 10));
        System.out.println("Stops: " + List.of() + " of " + days);
    }
}

// The generated toString, equals and hashCode of records.
package startup;

import java.util.HashSet;
import java.util.List;

public final class Records {
    record Place(String name, double latitude, double longitude) {}

    record Flight(Place from, Place to, int days) {}

    public static void main(String[] args) {
        Place alaska = new Place("Alaska", 60.5, -165.1), tasmania = new Place("Tasmania", -41.0, 148.3);
        Flight south = new Flight(alaska, tasmania, 11);
        System.out.println(south);
        System.out.println(new HashSet<>(List.of(south, new Flight(alaska, tasmania, 11), new Flight(tasmania, alaska, 9))).size());
    }
}

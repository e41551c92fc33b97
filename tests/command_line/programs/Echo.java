// Prints what the command line gave it, and ends with an exit code of its own.
import java.util.List;

public class Echo {
    public static void main(String[] args) {
        System.out.println(List.of(args));
        System.out.println(System.getProperty("greeting"));
        System.out.println(Echo.class.desiredAssertionStatus());
        System.exit(3);
    }
}

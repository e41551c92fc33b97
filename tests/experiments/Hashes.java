/** Prints a few identity hashes. */
public class Hashes {
    public static void main(String[] args) {
        for (int i = 0; i < 4; i++) System.out.println(new Object().hashCode());
    }
}

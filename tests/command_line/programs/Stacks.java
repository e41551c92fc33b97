import java.util.stream.IntStream;

/** What the main thread can do on the smallest stack. */
public class Stacks {
    static int depth(int left) {
        return left == 0 ? 0 : 1 + depth(left - 1);
    }

    public static void main(String[] arguments) {
        System.out.printf("%d %s%n", depth(410), IntStream.range(0, 3).mapToObj(each -> "#" + each).toList());
    }
}

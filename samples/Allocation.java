// Builds and drops binary trees as fast as it can, beside one tree that stays. Run it with -Xmx256m.
// See the collections that this causes with: jfr view jdk.GarbageCollection
public class Allocation {
    static final long DURATION_NANOS = 2_500_000_000L;

    record Tree(Tree left, Tree right) {
        static Tree ofDepth(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(ofDepth(depth - 1), ofDepth(depth - 1));
        }

        int size() {
            return left == null ? 1 : 1 + left.size() + right.size();
        }
    }

    public static void main(String[] args) {
        long end = System.nanoTime() + DURATION_NANOS;
        Tree kept = Tree.ofDepth(17);
        long dropped = 0;
        while (System.nanoTime() < end) dropped += Tree.ofDepth(12).size();
        System.out.println("Kept " + kept.size() + " nodes and dropped " + dropped);
    }
}

// Allocation: short-lived binary trees, beside a large one that every collection must trace.
package kernels;

import java.util.function.LongSupplier;

public final class Trees implements LongSupplier {
    record Node(Node left, Node right) {}

    private final Node kept = build(17);

    @Override
    public long getAsLong() {
        long nodes = 0;
        for (int i = 0; i < 20; i++) nodes += count(build(12));
        return kept.left() == null ? 0 : nodes;
    }

    static Node build(int depth) {
        return depth == 0 ? new Node(null, null) : new Node(build(depth - 1), build(depth - 1));
    }

    static int count(Node node) {
        return node == null ? 0 : 1 + count(node.left()) + count(node.right());
    }
}

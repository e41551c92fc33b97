package heap;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A way to allocate beside a live set of a steady size. */
abstract class Pattern {
    /** 32 bytes in both VMs. */
    static final class Node {
        final int value;
        Node left, right;

        Node(int value, Node left, Node right) {
            this.value = value;
            this.left = left;
            this.right = right;
        }
    }

    static final int NODE_BYTES = 32, TREE_DEPTH = 5, TREE_BYTES = NODE_BYTES << TREE_DEPTH;
    static final int STEP_BYTES = 1 << 20, TREES_PER_STEP = STEP_BYTES / TREE_BYTES;

    final SplittableRandom random = new SplittableRandom(1);

    static Pattern named(String name, long liveBytes) {
        return switch (name) {
            case "ShortLived" -> new Forest(liveBytes, 0);
            case "Changing" -> new Forest(liveBytes, TREES_PER_STEP / 16);
            case "BigArrays" -> new BigArrays(liveBytes);
            case "DeepList" -> new DeepList(liveBytes);
            default -> throw new IllegalArgumentException("no pattern is called " + name);
        };
    }

    /** Allocates about STEP_BYTES, and returns a checksum of what it drops. */
    abstract long step();

    static Node tree(int depth, int value) {
        if (depth == 1) return new Node(value, null, null);
        return new Node(value, tree(depth - 1, value + 1), tree(depth - 1, value + 2));
    }

    static long sum(Node tree) {
        return tree.left == null ? tree.value : tree.value + sum(tree.left) + sum(tree.right);
    }

    static long dropTrees(int count) {
        long checksum = 0;
        for (int i = 0; i < count; i++) checksum += sum(tree(TREE_DEPTH, i));
        return checksum;
    }

    /** A table of small trees, of which each step replaces some at random. */
    static final class Forest extends Pattern {
        final Node[] trees;
        final int replaced;

        Forest(long liveBytes, int replaced) {
            this.replaced = replaced;
            trees = IntStream.range(0, (int) (liveBytes / TREE_BYTES)).mapToObj(i -> tree(TREE_DEPTH, i))
                    .toArray(Node[]::new);
        }

        @Override
        long step() {
            long checksum = dropTrees(TREES_PER_STEP - replaced);
            for (int i = 0; i < replaced; i++) {
                int index = random.nextInt(trees.length);
                checksum += sum(trees[index]);
                trees[index] = tree(TREE_DEPTH, i);
            }
            return checksum;
        }
    }

    /** Arrays of up to 2 MB, of which one in eight replaces a live one. */
    static final class BigArrays extends Pattern {
        final byte[][] arrays;

        BigArrays(long liveBytes) {
            arrays = IntStream.range(0, (int) (liveBytes / STEP_BYTES)).mapToObj(_ -> make()).toArray(byte[][]::new);
        }

        byte[] make() {
            byte[] array = new byte[random.nextInt(1, 2 * STEP_BYTES)];
            for (int i = 0; i < array.length; i += 256) array[i] = (byte) array.length;
            return array;
        }

        @Override
        long step() {
            byte[] made = make();
            int index = random.nextInt(8 * arrays.length);
            if (index >= arrays.length) return made[0];
            long checksum = arrays[index][0];
            arrays[index] = made;
            return checksum;
        }
    }

    /** A queue as one linked list, which cannot be marked in parallel. A sixteenth of all nodes pass through it. */
    static final class DeepList extends Pattern {
        Node head = new Node(0, null, null), tail = head;

        DeepList(long liveBytes) {
            for (int i = 0; i < liveBytes / NODE_BYTES; i++) append(i);
        }

        void append(int value) {
            tail = tail.right = new Node(value, null, null);
        }

        @Override
        long step() {
            long checksum = dropTrees(TREES_PER_STEP / 16 * 15);
            for (int i = 0; i < STEP_BYTES / 16 / NODE_BYTES; i++) {
                append(i);
                Node first = head;
                head = first.right;
                first.right = null;
                checksum += first.value;
            }
            return checksum;
        }
    }
}

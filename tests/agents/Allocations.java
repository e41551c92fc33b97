/** Objects that the VM makes, and samples of all allocation. */
public class Allocations {
    static final int INTERVAL = 256 * 1024;
    static final int SAMPLES = 400;
    static TracedNode last;

    static void allocate(long count) {
        for (long i = 0; i < count; i++) last = new TracedNode(i % 1000 == 0 ? null : last);
    }

    public static void main(String[] args) throws Exception {
        TracedNode node = new TracedNode(null);
        Agent.enable(true, Agent.VM_OBJECT_ALLOC);
        node.copy();
        allocate(10_000);
        Agent.enable(false, Agent.VM_OBJECT_ALLOC);
        Agent.printTrace("made by the VM");

        System.out.println(Agent.sampleEvery(-1) + " " + Agent.sampleEvery(INTERVAL));
        Agent.enable(true, Agent.SAMPLED_OBJECT_ALLOC);
        allocate((long) SAMPLES * INTERVAL / 64);
        Agent.enable(false, Agent.SAMPLED_OBJECT_ALLOC);
        // The deviation is 20, and a node has 56 to 64 bytes.
        long samples = Agent.count(Agent.SAMPLED_OBJECT_ALLOC);
        System.out.println(samples > SAMPLES / 2 && samples < SAMPLES * 3 / 2 ? "about as many as asked" : samples);
        int length = 0;
        for (TracedNode each = last; each != null; each = each.next) length++;
        System.out.println(length);
    }
}

class TracedNode implements Cloneable {
    final TracedNode next;
    long a, b, c, d, e, f;

    TracedNode(TracedNode next) { this.next = next; }

    Object copy() throws CloneNotSupportedException { return clone(); }
}

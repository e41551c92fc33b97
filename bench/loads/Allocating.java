// Allocation: a table of small objects and arrays whose entries are replaced all the time, so that some grow old.
package loads;

public final class Allocating {
    record Entry(long id, byte[] payload, Entry previous) {}

    public static void main(String[] args) {
        Entry[] table = new Entry[1 << 15];
        long checksum = 0;
        for (int unit = Integer.parseInt(args[0]); unit > 0; unit--) checksum += churn(table);
        System.out.println(checksum);
    }

    static long churn(Entry[] table) {
        long checksum = 0;
        for (int i = 0; i < 2_000_000; i++) {
            int slot = (i * 7919) & (table.length - 1);
            if (table[slot] != null) checksum += table[slot].previous().id() + table[slot].payload().length;
            table[slot] = new Entry(i, new byte[i & 127], new Entry(slot, null, null));
        }
        return checksum;
    }
}

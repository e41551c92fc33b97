// Four tellers share a ledger, and an audit holds its lock while it waits for a slow disk.
// See who was kept waiting, and where, with: jfr view contention-by-site
public class LockContention {
    static final long DURATION_NANOS = 2_500_000_000L;

    static final class Ledger {
        private long balance;
        private int audits;

        synchronized void deposit(int amount) {
            balance += amount;
        }

        synchronized void audit() {
            audits++;
            pause(60); // The mistake: slow work under the lock.
        }

        @Override
        public synchronized String toString() {
            return balance + " deposited, " + audits + " audits";
        }
    }

    public static void main(String[] args) throws InterruptedException {
        long end = System.nanoTime() + DURATION_NANOS;
        Ledger ledger = new Ledger();
        Thread[] tellers = new Thread[4];
        for (int i = 0; i < tellers.length; i++) {
            tellers[i] = Thread.ofPlatform().name("teller-" + i).start(() -> {
                while (System.nanoTime() < end) {
                    ledger.deposit(10);
                    pause(1);
                }
            });
        }
        while (System.nanoTime() < end) {
            ledger.audit();
            pause(40);
        }
        for (Thread teller : tellers) teller.join();
        System.out.println(ledger);
    }

    static void pause(int millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}

// Locks: four threads that move money between a few accounts, each behind a monitor, and count under a ReentrantLock.
package loads;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

public final class Contending {
    static final class Account {
        private long balance;

        synchronized void add(long amount) {
            balance += amount;
        }
    }

    static final Account[] ACCOUNTS = {new Account(), new Account(), new Account()};
    static final ReentrantLock LOCK = new ReentrantLock();
    static long batches;

    public static void main(String[] args) throws InterruptedException {
        int size = Integer.parseInt(args[0]);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            threads.add(new Thread(() -> {
                for (long batch = 0; batch < 7_000L * size; batch++) transfer();
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        System.out.println(batches + " " + ACCOUNTS[0].balance);
    }

    static void transfer() {
        for (int i = 0; i < 50; i++) {
            ACCOUNTS[i % 3].add(-i);
            ACCOUNTS[(i + 1) % 3].add(i);
        }
        LOCK.lock();
        try {
            batches++;
        } finally {
            LOCK.unlock();
        }
    }
}

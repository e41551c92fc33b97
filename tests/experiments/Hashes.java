/** Prints a few identity hashes, perhaps after waiting on a monitor. */
public class Hashes {
    public static void main(String[] args) throws InterruptedException {
        Object lock = new Object();
        synchronized (lock) {
            if (Boolean.getBoolean("waits")) lock.wait(1);
        }
        for (int i = 0; i < 4; i++) System.out.println(new Object().hashCode());
    }
}

// What embedder.cpp runs.
public class Embedded {
    static String greet(String name) {
        return System.getProperty("greeting") + ", " + name + ", from " + Thread.currentThread().getName();
    }

    /** DestroyJavaVM must wait for the one thread and then run the other. */
    static void leaveWork() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("shutdown hook")));
        Thread starter = Thread.currentThread();
        new Thread(() -> {
            try {
                starter.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.out.println("last user thread");
        }).start();
    }
}

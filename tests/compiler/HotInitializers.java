// Sites that run hot while their class is being initialised serve that thread alone, and only for that long.
public class HotInitializers {
    static long useSlow(int i) {
        Slow.total += Slow.twice(i) + new Slow().one;
        return Slow.isReady ? 1 : 0;
    }

    static int useFailing(int i) {
        return Failing.twice(i);
    }

    static final Thread OTHER = new Thread(() -> System.out.println("the other thread saw " + see()));

    static long see() {
        return useSlow(0);
    }

    static class Slow {
        static long total;
        static boolean isReady;
        int one = 1;

        static int twice(int i) {
            return 2 * i;
        }

        static {
            for (int i = 0; i < 300_000; i++) {
                useSlow(i);
                if (i == 100_000) OTHER.start();
            }
            isReady = true;
        }
    }

    static class Failing {
        static int twice(int i) {
            return 2 * i;
        }

        static {
            for (int i = 0; i < 100_000; i++) useFailing(i);
            Integer.parseInt("");
        }
    }

    public static void main(String[] args) throws InterruptedException {
        new Slow();
        OTHER.join();
        System.out.println(Slow.total);
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                System.out.println(useFailing(1));
            } catch (LinkageError e) {
                System.out.println(e.getClass());
            }
        }
    }
}

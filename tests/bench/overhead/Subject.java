package overhead;

/** The program that the tests measure. */
public final class Subject {
    public static void main(String[] args) {
        switch (args[0]) {
            case "fail" -> throw new IllegalStateException("planted");
            case "vary" -> System.out.println(String.valueOf(ProcessHandle.current().pid()).concat(" is the process"));
            case "hang" -> java.util.concurrent.locks.LockSupport.parkNanos(Long.MAX_VALUE);
            default -> {
                for (int i = 0; i < 9; i++) System.gc();
            }
        }
        System.out.println("done");
    }
}

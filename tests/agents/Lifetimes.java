import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;

/** What an agent is told of classes that come and go. */
public class Lifetimes {
    static final class OneClassLoader extends ClassLoader {
        Class<?> define(String name) throws Exception {
            try (InputStream in = Lifetimes.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            }
        }
    }

    static final class Kept {}

    static long id;
    static volatile boolean hasRun;

    static WeakReference<Class<?>> useOnce(boolean compiles) throws Exception {
        Class<?> type = new OneClassLoader().define("TracedMortal");
        var constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        IntUnaryOperator mortal = (IntUnaryOperator) constructor.newInstance();
        id = Agent.idOfTwice(type);
        System.out.println((id != 0) + " " + Agent.lookUp(id));
        while (compiles && !Agent.stateOfCode(id).equals("loaded")) mortal.applyAsInt(100);
        return new WeakReference<>(type);
    }

    static void idsOutliveTheirClasses(boolean compiles) throws Exception {
        WeakReference<Class<?>> type = useOnce(compiles);
        long first = id;
        while (!type.refersTo(null) || Agent.stateOfCode(first).equals("loaded")) System.gc();
        System.gc();
        System.out.println("unloaded: " + Agent.lookUp(first));
        if (compiles) System.out.println("its code: " + Agent.stateOfCode(first));
        for (int round = 0; round < 3; round++) {
            useOnce(false);
            System.out.println("with another in its place: " + (id != first) + " " + Agent.lookUp(first));
            System.gc();
        }
    }

    /** The callback gives the second thread every chance to run the class. */
    static void preparationHoldsOthersBack() throws Exception {
        Thread second = Thread.ofPlatform().unstarted(() -> TracedLate.run());
        Agent.hook = (event, type) -> {
            second.start();
            try {
                second.join(300);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.out.println("ran during ClassPrepare: " + hasRun);
        };
        Agent.enable(true, Agent.CLASS_PREPARE);
        Class.forName("TracedLate", false, Lifetimes.class.getClassLoader()).getDeclaredMethods();
        second.join();
        System.out.println("ran afterwards: " + hasRun);

        Agent.hook = (event, type) -> System.out.println("the callback itself runs it: " + TracedEager.answer());
        System.out.println(TracedEager.answer());
        Agent.enable(false, Agent.CLASS_PREPARE);
    }

    static void keepOne() {
        Agent.keepGlobally(new Kept());
    }

    public static void main(String[] arguments) throws Exception {
        Agent.followCode();
        idsOutliveTheirClasses(arguments.length > 0);
        preparationHoldsOthersBack();
        keepOne();
        System.out.println("held by native code: " + Agent.countInstances(Kept.class) + " " + Agent.countGlobalRoots(Kept.class));
    }
}

class TracedMortal implements IntUnaryOperator {
    @Override
    public int applyAsInt(int count) {
        int sum = 0;
        while (count-- > 0) sum += twice(count);
        return sum;
    }

    /** Its loop gets it compiled by itself, wherever it is inlined. */
    static int twice(int value) {
        int sum = value;
        for (int i = 0; i < value; i++) sum++;
        return sum;
    }
}

class TracedLate {
    static void run() {
        Lifetimes.hasRun = true;
    }
}

class TracedEager {
    static int value = 42;

    static int answer() {
        return value;
    }
}

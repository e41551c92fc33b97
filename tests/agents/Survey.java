import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** The functions of JVMTI that few agents use. Even this class is found only where the agent says. */
public class Survey {
    static final class Counted {}

    static void threads() throws Exception {
        Object lock = new Object();
        Thread waiter = Thread.ofPlatform().name("waiter").start(() -> TracedSurveyed.hold(lock));
        Thread virtual = Thread.ofVirtual().name("virtual").start(() -> TracedSurveyed.hold(new Object()));
        Agent.await(() -> waiter.getState() == Thread.State.WAITING && virtual.getState() == Thread.State.WAITING);
        System.out.print(Agent.surveyThreads(waiter, new Thread("unstarted"), virtual, lock));
        waiter.join();
        virtual.join();
    }

    String changeVariables(long whole, float narrow, double wide) {
        System.out.print(Agent.surveyFrame());
        return whole + " " + narrow + " " + wide;
    }

    static void modules() throws Exception {
        Module base = Object.class.getModule(), sql = java.sql.Date.class.getModule(), own = Survey.class.getModule();
        for (int round = 0; round < 2; round++) {
            System.out.println(base.canRead(sql) + " " + base.isExported("jdk.internal.misc", own) + " "
                    + base.isOpen("java.lang", own) + " " + base.canUse(Runnable.class));
            if (round == 0) System.out.print(Agent.surveyModules(base, sql, Runnable.class, TracedSurveyed.class));
        }
        System.out.println(String.class.getDeclaredField("value").trySetAccessible());
    }

    static String origin(String name) {
        try {
            return String.valueOf(Class.forName(name).getClassLoader()).replaceAll("@.*", "");
        } catch (ClassNotFoundException e) {
            return "missing";
        }
    }

    static void search(boolean ofBoot, String name) throws Exception {
        Path jar = Path.of(name + " added.jar").toAbsolutePath();
        System.out.println(origin(name) + " " + Agent.addToSearch(ofBoot, jar.toString()) + " " + Agent.addToSearch(ofBoot, "."));
        try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry(name + ".class"));
            out.write(ClassFile.of().build(ClassDesc.of(name), type -> {}));
        }
        System.out.println(Agent.addToSearch(ofBoot, jar.toString()) + " " + origin(name));
        Files.delete(jar);
    }

    public static void main(String[] arguments) throws Exception {
        new TracedSurveyed().get();
        for (Class<?> type : new Class<?>[] {TracedSurveyed.class, TracedSurveyed[].class, int.class}) {
            System.out.print("-- " + type + "\n" + Agent.surveyClass(type));
        }
        System.out.print(Agent.surveyEnvironment());
        threads();
        Agent.enable(true, Agent.FRAME_POP);
        System.out.println(new Survey().changeVariables(1, 2, 3) + Agent.takeTrace());
        Counted[] counted = {new Counted(), new Counted(), new Counted()};
        System.out.println(Agent.countByTagging(Counted.class));
        java.lang.ref.Reference.reachabilityFence(counted);
        modules();
        search(true, "OnBootPath");
        search(false, "OnClassPath");
        System.out.println("set as the agent loaded: " + System.getProperty("colour") + " " + origin("Booted"));
        System.out.println(Agent.interceptJni(true) + " " + Agent.interceptJni(false));
    }
}

class TracedSurveyed implements java.util.function.Supplier<String> {
    static long large = 1L << 40;
    double fraction = 0.25;

    @Override
    public String get() {
        return "text";
    }

    native void absent();

    static void hold(Object lock) {
        synchronized (lock) {
            while (!Thread.interrupted()) LockSupport.park();
        }
    }
}

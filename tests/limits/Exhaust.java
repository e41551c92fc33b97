import static java.lang.constant.ConstantDescs.MTD_void;

import java.io.FileInputStream;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Calls the method that its argument names until that fails, gives back what it took, and goes on. */
public class Exhaust {
    static AutoCloseable threads() {
        Semaphore end = new Semaphore(0);
        Thread thread = Thread.ofPlatform().start(end::acquireUninterruptibly);
        return () -> {
            end.release();
            thread.join();
        };
    }

    static AutoCloseable nativeMemory() {
        Arena arena = Arena.ofConfined();
        arena.allocate(50_000);
        return arena;
    }

    static AutoCloseable descriptors() throws Exception { return new FileInputStream("/dev/null"); }

    static final byte[] LARGE_CLASS = ClassFile.of().build(ClassDesc.of("Large"), type -> {
        for (int i = 0; i < 10; i++) type.constantPool().utf8Entry(String.valueOf(i).repeat(60_000));
    });

    static AutoCloseable classes() throws Exception {
        Class<?> type = MethodHandles.lookup().defineHiddenClass(LARGE_CLASS, true).lookupClass();
        return type::getName;
    }

    static AutoCloseable slots() throws Throwable {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Wide"), type -> type.withMethodBody("run", MTD_void,
                ClassFile.ACC_STATIC, code -> code.iconst_0().iconst_0().iadd().istore(65_534).return_()));
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        lookup.findStatic(lookup.defineClass(bytes), "run", MethodType.methodType(void.class)).invoke();
        throw new AssertionError("the method has run");
    }

    public static void main(String[] arguments) throws Exception {
        Method take = Exhaust.class.getDeclaredMethod(arguments[0]);
        List<AutoCloseable> taken = new ArrayList<>();
        try {
            while (true) taken.add((AutoCloseable) take.invoke(null));
        } catch (InvocationTargetException e) {
            System.gc();
            System.out.println(e.getCause() + ", after " + (taken.size() >= 200 ? "hundreds" : taken.size()));
        }
        for (AutoCloseable each : taken) each.close();
        if (!taken.isEmpty()) ((AutoCloseable) take.invoke(null)).close();
        System.out.println("went on");
    }
}

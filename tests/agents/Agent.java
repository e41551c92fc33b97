import java.lang.reflect.Field;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/** The test agent as Java sees it. A method that returns an int gives JVMTI's error code. */
final class Agent {
    static final int THREAD_START = 52, THREAD_END = 53, CLASS_FILE_LOAD_HOOK = 54, CLASS_LOAD = 55, CLASS_PREPARE = 56;
    static final int EXCEPTION = 58, EXCEPTION_CATCH = 59, SINGLE_STEP = 60, FRAME_POP = 61, BREAKPOINT = 62;
    static final int FIELD_ACCESS = 63, FIELD_MODIFICATION = 64, METHOD_ENTRY = 65, METHOD_EXIT = 66;
    static final int NATIVE_METHOD_BIND = 67, COMPILED_METHOD_LOAD = 68, DATA_DUMP_REQUEST = 71;
    static final int WAIT = 73, WAITED = 74, CONTENDED_ENTER = 75, CONTENDED_ENTERED = 76;
    static final int RESOURCE_EXHAUSTED = 80, GC_START = 81, GC_FINISH = 82, OBJECT_FREE = 83, VM_OBJECT_ALLOC = 84, SAMPLED_OBJECT_ALLOC = 86;
    static final int VIRTUAL_THREAD_START = 87, VIRTUAL_THREAD_END = 88;

    /** Runs inside the callbacks of monitors, breakpoints, prepared classes and requests for a dump. */
    static volatile BiConsumer<String, Object> hook;

    static void runHook(String event, Object object) {
        if (hook != null) hook.accept(event, object);
    }

    static void enable(boolean on, int... events) {
        for (int event : events) {
            if (enable(on, event, null) != 0) throw new AssertionError("event " + event);
        }
    }

    static void printTrace(String title) {
        System.out.println("-- " + title);
        System.out.print(takeTrace());
    }

    static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) java.util.concurrent.locks.LockSupport.parkNanos(200_000);
    }

    static native int enable(boolean on, int event, Thread thread);
    static native int addCodeCapabilities();
    static native String takeTrace();
    static native void note(String line);
    static native long count(int event);
    static native void enterWhileThrowing(Object lock, Throwable exception);

    static native String describeClass(Class<?> type);
    static native String describeThread(Thread thread);
    static native String describeMonitor(Object object);
    static native String describeLocals(Thread thread, int depth);
    static native String describeReferences(Object start);
    static native int depthOf(Thread thread, String method);
    static native int setInt(int depth, int slot, int value);
    static native int setObject(int depth, int slot, Object value);
    static native int notifyFramePop(int depth);
    static native int breakAt(boolean on, Class<?> type, String method, long location);
    static native int watch(boolean on, Class<?> type, Field field);
    static native int suspend(boolean on, Thread thread);
    static native int stop(Thread thread, Throwable error);
    static native int setTag(Object object, long tag);
    static native int sampleEvery(int bytes);
    static native Object findTagged(long tag);
    static native long countInstances(Class<?> type);
    static native String exercise(Thread unstarted, Object plain);

    static native void followCode();
    static native String stateOfCode(long method);
    static native long idOfTwice(Class<?> type);
    static native String lookUp(long method);
    static native void keepGlobally(Object object);
    static native int countGlobalRoots(Class<?> type);

    static native String surveyClass(Class<?> type);
    static native String surveyThreads(Thread waiter, Thread unstarted, Thread virtualWaiter, Object lock);
    static native String surveyFrame();
    static native String surveyEnvironment();
    static native String surveyModules(Module base, Module other, Class<?> service, Class<?> provider);
    static native int countByTagging(Class<?> type);
    static native int addToSearch(boolean ofBoot, String path);
    static native String interceptJni(boolean on);
}

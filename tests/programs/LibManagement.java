import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** What the platform's beans say that does not depend on the VM. */
public class LibManagement {
    static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

    static final class Outer {}

    static final class Inner {}

    static volatile Object sink;

    static void show(Object... parts) {
        System.out.println(String.join(" ", Arrays.stream(parts).map(String::valueOf).toList()));
    }

    static Thread start(String name, Runnable task) {
        return Thread.ofPlatform().daemon().name(name).start(task);
    }

    static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) Thread.sleep(2);
    }

    static void describe(Thread thread) {
        ThreadInfo info = THREADS.getThreadInfo(new long[] {thread.threadId()}, true, true)[0];
        show(info.getThreadName(), info.getThreadState(), info.isDaemon(), info.getPriority(), "on",
                info.getLockInfo().getClassName(), "of", info.getLockOwnerName());
        Arrays.stream(info.getLockedMonitors())
                .map(held -> "  holds " + held.getClassName() + " in " + held.getLockedStackFrame().getMethodName())
                .sorted().forEach(System.out::println);
        for (LockInfo held : info.getLockedSynchronizers()) show("  owns", held.getClassName());
    }

    static List<String> names(long[] ids) {
        if (ids == null) return null;
        return Arrays.stream(THREADS.getThreadInfo(ids)).map(ThreadInfo::getThreadName).sorted().toList();
    }

    static synchronized void nest(Object outer, Runnable task) {
        try {
            synchronized (new Object()) {
                throw new IllegalStateException();
            }
        } catch (IllegalStateException e) {
            synchronized (outer) {
                task.run();
            }
        }
    }

    static void enter(Object monitor, Runnable task) {
        synchronized (monitor) {
            task.run();
        }
    }

    static void deadlocks() throws Exception {
        show("deadlocks", names(THREADS.findDeadlockedThreads()));
        Object outer = new Outer(), inner = new Inner(), third = new Inner();
        Phaser both = new Phaser(2);
        Thread a = start("a", () -> nest(outer, () -> {
            both.arriveAndAwaitAdvance();
            enter(inner, null);
        }));
        Thread b = start("b", () -> enter(inner, () -> {
            both.arriveAndAwaitAdvance();
            enter(outer, null);
        }));
        await(() -> THREADS.findMonitorDeadlockedThreads() != null);
        ReentrantLock lock = new ReentrantLock();
        Thread c = start("c", () -> enter(third, () -> {
            both.arriveAndAwaitAdvance();
            lock.lock();
        }));
        Thread d = start("d", () -> {
            lock.lock();
            both.arriveAndAwaitAdvance();
            enter(third, null);
        });
        await(() -> THREADS.findDeadlockedThreads().length == 4 && c.getState() == Thread.State.WAITING);
        show("deadlocks", names(THREADS.findMonitorDeadlockedThreads()), names(THREADS.findDeadlockedThreads()));
        for (Thread thread : List.of(a, b, c, d)) describe(thread);
        show("depths", THREADS.getThreadInfo(a.threadId()).getStackTrace().length,
                THREADS.getThreadInfo(a.threadId(), 1).getStackTrace()[0].getMethodName(),
                THREADS.getThreadInfo(a.threadId()).getBlockedCount() > 0);
    }

    static void threads() throws Exception {
        THREADS.resetPeakThreadCount();
        long started = THREADS.getTotalStartedThreadCount();
        Object monitor = new Outer();
        show("untimed", THREADS.getThreadInfo(Thread.currentThread().threadId()).getWaitedTime());
        THREADS.setThreadContentionMonitoringEnabled(true);
        Thread waiter = start("waiter", () -> enter(monitor, () -> {
            try {
                sink = new byte[1 << 20];
                Thread.sleep(30);
                monitor.wait();
            } catch (InterruptedException e) {
                show("interrupted");
            }
        }));
        long id = waiter.threadId();
        show("started", THREADS.getTotalStartedThreadCount() > started, THREADS.getThreadInfo(id) != null,
                THREADS.getThreadCpuTime(id) >= 0, THREADS.getDaemonThreadCount() < THREADS.getThreadCount());
        await(() -> THREADS.getThreadInfo(id).getThreadState() == Thread.State.WAITING
                && THREADS.getThreadInfo(id).getLockInfo() != null
                && THREADS.getThreadInfo(id).getLockInfo().getClassName().endsWith("Outer"));
        describe(waiter);
        ThreadInfo info = THREADS.getThreadInfo(id);
        show("waits", info.getWaitedCount(), info.getWaitedTime() >= 29, THREADS.getThreadAllocatedBytes(id) > 1 << 20,
                THREADS.getThreadCpuTime(id) > 0, THREADS.getThreadUserTime(id) >= 0);
        int live = THREADS.getThreadCount();
        waiter.interrupt();
        waiter.join();
        show("ended", THREADS.getThreadInfo(id), THREADS.getThreadCpuTime(id), THREADS.getPeakThreadCount() >= live,
                Arrays.toString(THREADS.getThreadAllocatedBytes(new long[] {id, id})));
        long before = THREADS.getCurrentThreadAllocatedBytes();
        sink = new byte[100_000];
        show("allocated", (THREADS.getCurrentThreadAllocatedBytes() - before) / 10_000,
                THREADS.getTotalThreadAllocatedBytes() > before);
        show("dumped", Arrays.stream(THREADS.dumpAllThreads(true, true)).anyMatch(each -> each.toString().contains("main")));
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(each -> each.getCollectionCount()).sum();
    }

    static void memory() throws Exception {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        CountDownLatch collected = new CountDownLatch(1), exceeded = new CountDownLatch(1);
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((notification, unused) -> {
                var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
                if (info.getGcCause().equals("System.gc()") && info.getGcInfo().getId() > 0) collected.countDown();
            }, null, null);
        }
        ((NotificationEmitter) memory).addNotificationListener((notification, unused) -> exceeded.countDown(), null, null);
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.isCollectionUsageThresholdSupported()) pool.setCollectionUsageThreshold(1);
            if (pool.getUsage().getUsed() > pool.getPeakUsage().getUsed() || pool.getMemoryManagerNames().length == 0) {
                show("wrong pool", pool.getName());
            }
        }
        sink = new byte[20 << 20];
        long before = collections();
        System.gc();
        MemoryUsage heap = memory.getHeapMemoryUsage();
        show("memory", collections() > before, heap.getUsed() > 20 << 20, heap.getMax() == Runtime.getRuntime().maxMemory(),
                memory.getNonHeapMemoryUsage().getUsed() > 0, memory.isVerbose());
        collected.await();
        exceeded.await();
    }

    static void runtime() {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        show("runtime", runtime.getInputArguments().contains("-Xmx256m"), runtime.getPid() == ProcessHandle.current().pid(),
                runtime.getUptime() > 0, runtime.getStartTime() <= System.currentTimeMillis(), runtime.getSpecVersion());
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        sink = new Object() {};
        show("classes", classes.getTotalLoadedClassCount() > loaded, classes.getLoadedClassCount() > 400, classes.isVerbose());
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        show("compiler", compiler == null ? System.getProperty("java.vm.info").contains("interpreted")
                : compiler.getTotalCompilationTime() >= 0);
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        show("system", system.getAvailableProcessors(), system.getTotalMemorySize(), system.getOpenFileDescriptorCount() > 2);
        var flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        show(flags.getVMOption("MaxHeapSize").getValue(), flags.getVMOption("MaxHeapSize").getOrigin());
    }

    static void server() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("java.lang:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                // Name looks up the host, and the others are optional.
                if (!attribute.getName().matches("Name|BootClassPath|.*Threshold(Count|Exceeded)?")) {
                    server.getAttribute(name, attribute.getName());
                }
            }
        }
        Object dump = server.invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint",
                new Object[] {new String[] {"-l"}}, new String[] {String[].class.getName()});
        show("command", dump.toString().contains("Found 2 deadlocks"));
    }

    public static void main(String[] arguments) throws Exception {
        runtime();
        threads();
        deadlocks();
        memory();
        server();
    }
}

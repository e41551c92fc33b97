import com.sun.tools.attach.VirtualMachine;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** The JDK's own tools against a running Godwit. */
public final class ToolTests {
    static final int ABORTED = 128 + 6;

    public static void main(String[] arguments) throws Exception {
        ToolTests.class.getMethod(arguments[0]).invoke(null);
    }

    static void expect(String text, String... patterns) {
        for (String pattern : patterns) {
            assert Pattern.compile(pattern, Pattern.MULTILINE).matcher(text).find() : pattern + " is not in\n" + text;
        }
    }

    static void expectDeadlock(String dump) {
        expect(dump, "^Full thread dump Godwit", "^\"main\" #3 .* prio=5 .*cpu=",
                "at Stuck.monitorFirst.*\n\t- locked <0x\\w+> \\(a Stuck.Gate\\)\n\t- locked .*Class for Stuck\\)",
                "BLOCKED.*\n\tat Stuck.lockFirst.*\n\t- waiting to lock <0x\\w+> \\(a Stuck.Gate\\)",
                "\"één\":\n  waiting for ownable synchronizer .*\n  which is held by \"two\"",
                "\"two\":\n  waiting to lock monitor .*\n  which is held by \"één\"", "^Found 1 deadlock");
    }

    public static void jpsListsTheProgram() throws Exception {
        try (Target target = new Target("-Xmx64m")) {
            target.awaitPerfData();
            for (String jps : new String[] {Target.tool("jps"), System.getProperty("overlay") + "/bin/jps"}) {
                expect(Target.run(0, jps, "-mv"), "^" + target.pid + " Stuck an-argument -Xmx64m$");
            }
        }
    }

    public static void jstackShowsLocksAndDeadlocks() throws Exception {
        try (Target target = new Target("-XX:+StressGC")) {
            String dump = Target.run(0, Target.tool("jstack"), "-J-Dstdout.encoding=UTF-8", "-l", target.pid);
            expectDeadlock(dump);
            expect(dump, "Locked ownable synchronizers:\n\t- <0x\\w+> \\(a .*ReentrantLock.NonfairSync\\)");
        }
    }

    public static void compiledFramesShowTheirLocks() throws Exception {
        try (Target target = new Target("-Xcomp")) {
            expectDeadlock(target.jcmd("Thread.print"));
        }
    }

    public static void quitSignalPrintsADump() throws Exception {
        try (Target target = new Target()) {
            expectDeadlock(target.dumpBySignal());
            assert !Files.exists(target.socket());
        }
    }

    public static void aDumpToAFileHasVirtualThreads() throws Exception {
        Path file = Files.createTempFile("thread dump ü", null);
        try (Target target = new Target()) {
            expect(target.jcmd("Thread.dump_to_file -overwrite '" + file + "'"), "^Created ");
            expect(Files.readString(file), "\"waiting\" virtual WAITING.*\n.*\n *- waiting on <Stuck.1@",
                    "at Stuck.waitForEver.*\n *- locked <Stuck.1@", "at Stuck.lockFirst.*\n *- waiting to lock <Stuck.Gate");
        } finally {
            Files.delete(file);
        }
    }

    public static void aJmxClientReadsTheBeans() throws Exception {
        try (Target target = new Target("-Djava.rmi.server.hostname=127.0.0.1");
                var connector = JMXConnectorFactory.connect(
                        new JMXServiceURL(VirtualMachine.attach(target.pid).startLocalManagementAgent()))) {
            var threads = ManagementFactory.getPlatformMXBean(connector.getMBeanServerConnection(), ThreadMXBean.class);
            assert threads.findDeadlockedThreads().length == 2;
        }
    }

    public static void jcmdInspectsTheHeap() throws Exception {
        try (Target target = new Target()) {
            target.jcmd("GC.run");
            target.process.getOutputStream().write('?');
            target.process.getOutputStream().flush();
            assert target.output.readLine().equals("cleared true");
            String histogram = target.jcmd("GC.class_histogram");
            expect(histogram, "^ *\\d+: +1234 +29616  Stuck.Kept$", "java.lang.String \\(java.base@25", "^Total ");
            assert !histogram.contains("Dropped");
            expect(Target.run(0, Target.tool("jmap"), "-histo", target.pid), "1234 +29616  Stuck.Kept$");
            Path file = Files.createTempFile("histogram", ".txt");
            expect(Target.run(0, Target.tool("jmap"), "-histo:file=" + file, target.pid), "^Heap inspection file created");
            expect(Files.readString(file), "1234 +29616  Stuck.Kept$");
            Files.delete(file);
        }
    }

    public static void heapDumpsAreComplete() throws Exception {
        Path file = Files.createTempFile("heap dump", ".hprof");
        try (Target target = new Target("-XX:+StressGC")) {
            expect(Target.run(1, Target.tool("jcmd"), target.pid, "GC.heap_dump '" + file + "'"), "File exists");
            expect(target.jcmd("GC.heap_dump -overwrite '" + file + "'"), "^Heap dump file created");
            assert PosixFilePermissions.toString(Files.getPosixFilePermissions(file)).equals("rw-------");
            HeapFile heap = new HeapFile(file);
            assert heap.instancesOf("Stuck$Kept").size() == 1234 && heap.instancesOf("Stuck$Gate").size() == 1;
            assert heap.instancesOf("Stuck$Kept").getFirst().getLong(0) == 0x1122334455667788L;
            Files.delete(file);
            Target.run(0, Target.tool("jmap"), "-dump:live,file=" + file, target.pid);
            assert new HeapFile(file).instancesOf("Stuck$Dropped").isEmpty();
        } finally {
            Files.deleteIfExists(file);
        }
    }

    static String doom(int exitCode, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -c 0; exec \"$@\"", "sh",
                System.getProperty("godwit"), "-Xmx32m", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        return Target.run(exitCode, command.toArray(String[]::new));
    }

    public static void aCrashShowsBothStacksAndAborts() throws Exception {
        for (String mode : List.of("-Xint", "-Xcomp")) {
            expect(doom(ABORTED, mode, "Doomed", "crash"), "fatal error: SIGSEGV at pc .*, address 0x8$",
                    "^Java frames of \"main\":", "at Doomed.main\\(Doomed.java:", "^Native frames:\n.*libjvm.so");
        }
    }

    public static void aFullHeapIsDumpedAndEndsTheVm() throws Exception {
        Path folder = Files.createTempDirectory("full heap");
        String text = doom(3, "-Xmx12m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=" + folder,
                "-XX:+ExitOnOutOfMemoryError", "Doomed", "fill");
        expect(text, "^Heap dump file created", "^Terminating due to java.lang.OutOfMemoryError: Java heap space");
        try (var files = Files.list(folder)) {
            Path file = files.findFirst().orElseThrow();
            assert new HeapFile(file).instancesOf("Doomed$Link").size() > 100_000;
            Files.delete(file);
        }
        Files.delete(folder);
        expect(doom(ABORTED, "-XX:+CrashOnOutOfMemoryError", "Doomed", "fill"), "Aborting due to", "at Doomed.main");
        expect(doom(0, "Doomed", "fill"), "^survived");
    }

    public static void attachCanBeDisabled() throws Exception {
        try (Target target = new Target("-XX:+DisableAttachMechanism", "-XX:+StartAttachListener")) {
            target.awaitPerfData();
            expect(Target.run(1, Target.tool("jcmd"), target.pid, "help"), "does not support the attach mechanism");
            assert !Files.exists(target.socket());
        }
    }

    public static void jcmdDescribesTheVm() throws Exception {
        try (Target target = new Target("-Xmx64m", "-Dcolour=blue")) {
            expect(target.jcmd("help"), "^Thread.print$", "^GC.run$");
            expect(target.jcmd("VM.version"), "^Godwit version", "^JDK 25");
            expect(target.jcmd("VM.command_line"), "^jvm_args: -Xmx64m -Dcolour=blue$", "^java_command: Stuck an-");
            expect(target.jcmd("VM.flags"), "-XX:MaxHeapSize=67108864 ");
            expect(Target.run(1, Target.tool("jcmd"), target.pid, "No.such"), "Unknown diagnostic command 'No.such'");
            expect(Target.run(1, Target.tool("jcmd"), target.pid, "GC.run", "now"), "Unknown argument 'now'");
            VirtualMachine attached = VirtualMachine.attach(target.pid);
            assert attached.getSystemProperties().getProperty("colour").equals("blue");
            assert attached.getAgentProperties().getProperty("sun.java.command").equals("Stuck an-argument");
        }
    }

    public static void theSocketIsPrivateAndSurvivesMistakes() throws Exception {
        try (Target target = new Target()) {
            target.jcmd("VM.uptime");
            assert PosixFilePermissions.toString(Files.getPosixFilePermissions(target.socket())).equals("rw-------");
            expect(target.send("7\0jcmd\0"), "\\A-1\n.*version 1");
            expect(target.send("1\0jcmd\0"), "\\A-1\n.*incomplete");
            expect(target.send("1\0dance\0\0\0\0"), "\\A-1\n.*'dance'");
            Files.delete(target.socket());
            expect(target.jcmd("VM.uptime"), "^\\d+\\.\\d+ s$");
        }
    }

    /** With so little address space left there is no room for a thread's stack. */
    public static void aVmWithNoThreadToSpareDumpsInstead() throws Exception {
        try (Target target = new Target("-Xint")) {
            target.awaitPerfData();
            long pages = Long.parseLong(Files.readString(Path.of("/proc", target.pid, "statm")).split(" ")[0]);
            Target.run(0, "prlimit", "--pid", target.pid, "--as=" + (pages * 4096 + (3 << 20)) + ":");
            Path request = Files.createFile(Path.of("/tmp/.attach_pid" + target.pid));
            try {
                expectDeadlock(target.dumpBySignal());
            } finally {
                Files.delete(request);
            }
            assert !Files.exists(target.socket());
            Target.run(0, "prlimit", "--pid", target.pid, "--as=unlimited:");
            expectDeadlock(target.jcmd("Thread.print"));
        }
    }

    public static void attachWorksWithoutSignals() throws Exception {
        try (Target target = new Target("-Xrs")) {
            target.awaitPerfData();
            expect(target.jcmd("VM.version"), "^Godwit version");
        }
    }
}

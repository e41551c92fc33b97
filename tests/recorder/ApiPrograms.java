import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.rmi.server.RMIServerSocketFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.management.remote.JMXConnectorServer;
import javax.management.remote.JMXConnectorServerFactory;
import javax.management.remote.JMXServiceURL;
import javax.management.remote.rmi.RMIConnectorServer;
import jdk.jfr.AnnotationElement;
import jdk.jfr.Contextual;
import jdk.jfr.Event;
import jdk.jfr.EventFactory;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.Recording;
import jdk.jfr.Registered;
import jdk.jfr.SettingControl;
import jdk.jfr.SettingDefinition;
import jdk.jfr.StackTrace;
import jdk.jfr.Throttle;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.EventStream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import jdk.jfr.consumer.RecordingStream;
import jdk.management.jfr.FlightRecorderMXBean;

/** Programs that use jdk.jfr, and check what they can themselves. The first argument names a method. */
public class ApiPrograms extends Checks {
    public static void main(String[] args) throws Exception {
        ApiPrograms.class.getDeclaredMethod(args[0]).invoke(null);
    }

    @Name("test.Tick")
    @StackTrace(false)
    static class Tick extends Event {
        long number;
    }

    static void tick(long number) {
        Tick tick = new Tick();
        tick.number = number;
        tick.commit();
    }

    abstract static class Numbers extends Event {
        boolean z = true;
        byte b = -2;
        char c = '€';
        short s = -3;
        int i = Integer.MIN_VALUE;
        long j = Long.MIN_VALUE;
        float f = -1.5f;
        double d = Math.PI;
    }

    @Name("test.Plain")
    @StackTrace(false)
    static class Plain extends Numbers {}

    @Name("test.Rich")
    @Label("Wärme")
    static class Rich extends Numbers {
        String latin = "é".repeat(300);
        String wide = Workloads.ODD_NAME;
        String none;
        Class<?> type = String[].class;
        Thread thread = Thread.currentThread();
        transient int skipped;
    }

    static List<RecordedEvent> read(Recording recording) throws Exception {
        Path file = Path.of("dump.jfr");
        recording.dump(file);
        return RecordingFile.readAllEvents(file);
    }

    static List<Long> numbers(List<RecordedEvent> events) {
        return all(events, "Tick").stream().map(e -> e.getLong("number")).toList();
    }

    static void fields() throws Exception {
        assert !new Plain().isEnabled();
        try (Recording recording = new Recording()) {
            recording.start();
            for (int i = 0; i < 5000; i++) {
                new Plain().commit();
                new Rich().commit();
            }
            Thread.ofVirtual().name("virtual").start(() -> new Plain().commit()).join();
            List<RecordedEvent> events = read(recording);
            same(10_001, events.size());
            for (RecordedEvent e : events) {
                same(List.of(true, (byte) -2, '€', (short) -3, Integer.MIN_VALUE, Long.MIN_VALUE, -1.5f, Math.PI),
                        "zbcsijfd".chars().mapToObj(name -> e.<Object>getValue(Character.toString(name))).toList());
            }
            for (RecordedEvent rich : all(events, "Rich")) {
                same("Wärme", rich.getEventType().getLabel());
                same(List.of(new Rich().latin, Workloads.ODD_NAME), List.of(rich.getString("latin"), rich.getString("wide")));
                same(null, rich.getString("none"));
                same("[Ljava.lang.String;", rich.getClass("type").getName());
                same("main", rich.getThread("thread").getJavaName());
                same("fields", methodsOf(rich).getFirst());
                assert !rich.hasField("skipped");
            }
            same("virtual", only(events.stream().filter(e -> e.getThread().isVirtual()).toList()).getThread().getJavaName());
        }
        assert !new Plain().isEnabled();
    }

    public static final class Parity extends SettingControl {
        private String value = "any";

        @Override
        public String combine(Set<String> values) {
            return values.size() == 1 ? values.iterator().next() : "any";
        }

        @Override
        public void setValue(String newValue) {
            value = newValue;
        }

        @Override
        public String getValue() {
            return value;
        }
    }

    @Name("test.Filtered")
    static class Filtered extends Event {
        int number;

        @SettingDefinition
        boolean parity(Parity parity) {
            return !parity.value.equals("even") || number % 2 == 0;
        }
    }

    @Name("test.Throttled")
    @Throttle("10/s")
    static class Throttled extends Event {}

    @Registered(false)
    static class Unregistered extends Event {}

    static void settings() throws Exception {
        try (Recording recording = new Recording()) {
            recording.enable(Tick.class).withThreshold(Duration.ofMillis(300));
            recording.enable("test.Filtered").with("parity", "even");
            recording.enable("jdk.ThreadSleep").withThreshold(Duration.ofMillis(300));
            recording.start();
            tick(1);
            Tick slow = new Tick();
            slow.number = 2;
            long before = System.nanoTime();
            slow.begin();
            Thread.sleep(301);
            slow.end();
            long elapsed = System.nanoTime() - before;
            assert slow.shouldCommit();
            slow.commit();
            int admitted = 0;
            for (int i = 0; i < 1000; i++) {
                Filtered filtered = new Filtered();
                filtered.number = i;
                filtered.commit();
                new Unregistered().commit();
                Throttled throttled = new Throttled();
                if (throttled.shouldCommit()) admitted++;
                throttled.commit();
            }
            Event dynamic = EventFactory.create(List.of(new AnnotationElement(Name.class, "test.Dynamic")),
                    IntStream.range(0, 300).mapToObj(i -> new ValueDescriptor(int.class, "f" + i)).toList()).newEvent();
            dynamic.set(299, -7);
            dynamic.commit();

            List<RecordedEvent> events = read(recording);
            same(List.of(2L), numbers(events));
            long nanos = only(all(events, "Tick")).getDuration().toNanos();
            assert nanos > 300_900_000 && nanos < elapsed * 1.001 : nanos;
            only(all(events, "ThreadSleep"));
            same(500, all(events, "Filtered").size());
            assert admitted < 500;
            same(admitted, all(events, "Throttled").size());
            same(-7, only(all(events, "Dynamic")).getInt("f299"));
            same(503 + admitted, events.size());
        }
    }

    @Name("test.Pulse")
    @Period("20 ms")
    static class Pulse extends Event {}

    static void overlapping() throws Exception {
        same("test.Tick", EventType.getEventType(Tick.class).getName());
        assert FlightRecorder.getFlightRecorder().getEventTypes().stream()
                .anyMatch(type -> type.getName().equals("jdk.GarbageCollection"));
        Recording first = new Recording();
        Recording second = new Recording();
        tick(0);
        first.start();
        tick(1);
        second.start();
        tick(2);
        first.stop();
        tick(3);
        second.stop();
        tick(4);
        same(List.of(1L, 2L), numbers(read(first)));
        same(List.of(2L, 3L), numbers(read(second)));

        Recording inMemory = new Recording();
        inMemory.setToDisk(false);
        inMemory.setDestination(Path.of("memory.jfr"));
        inMemory.start();
        tick(5);
        same(List.of(5L), numbers(read(inMemory)));
        tick(6);
        inMemory.stop();
        same(6L, numbers(RecordingFile.readAllEvents(Path.of("memory.jfr"))).getLast());
    }

    static void stream() throws Exception {
        FlightRecorder.addPeriodicEvent(Pulse.class, () -> new Pulse().commit());
        CountDownLatch seen = new CountDownLatch(3);
        AtomicInteger ticks = new AtomicInteger();
        try (RecordingStream stream = new RecordingStream()) {
            stream.enable("jdk.SystemGC");
            stream.enable("jdk.CPULoad").withPeriod(Duration.ofMillis(50));
            for (String type : List.of("jdk.SystemGC", "jdk.CPULoad", "test.Pulse")) {
                AtomicInteger count = new AtomicInteger();
                stream.onEvent(type, e -> {
                    if (count.incrementAndGet() == 1) seen.countDown();
                });
            }
            stream.onEvent("test.Tick", e -> same((long) ticks.getAndIncrement(), e.getLong("number")));
            stream.startAsync();
            System.gc();
            seen.await();
            for (int i = 0; i < 20_000; i++) tick(i);
            stream.stop();
        }
        same(20_000, ticks.get());
    }

    /** Of the command line's recording, in a program that has no event of its own. */
    static void ownRepository() throws Exception {
        try (EventStream stream = EventStream.openRepository()) {
            stream.onEvent("jdk.CPULoad", e -> stream.close());
            stream.start();
        }
    }

    /** The VM's recording began first. */
    static void twin() throws Exception {
        System.gc();
        tick(1);
        Recording twin = only(FlightRecorder.getFlightRecorder().getRecordings());
        same("early", twin.getName());
        try (Recording own = new Recording()) {
            same(2L, own.getId());
            own.start();
            tick(2);
            same(List.of(2L), numbers(read(own)));
        }
        List<RecordedEvent> events = read(twin);
        same(List.of(1L, 2L), numbers(events));
        only(all(events, "SystemGC"));
        tick(3);
    }

    static void repositoryRemoved() throws Exception {
        try (Recording recording = new Recording()) {
            recording.start();
            tick(1);
            read(recording);
            Path repository = Path.of(System.getProperty("jdk.jfr.repository"));
            try (var chunks = Files.list(repository)) {
                for (Path chunk : chunks.toList()) Files.delete(chunk);
            }
            FlightRecorder.getFlightRecorder().takeSnapshot().close();
            tick(2);
            List<RecordedEvent> events = read(recording);
            same(List.of(2L), numbers(events));
            assert all(events, "DataLoss").getFirst().getLong("amount") > 0;
        }
    }

    static void throughJmx() throws Exception {
        FlightRecorderMXBean bean = ManagementFactory.getPlatformMXBean(FlightRecorderMXBean.class);
        long id = bean.newRecording();
        bean.setPredefinedConfiguration(id, "default");
        bean.startRecording(id);
        tick(7);
        bean.stopRecording(id);
        long stream = bean.openStream(id, null);
        try (var out = Files.newOutputStream(Path.of("out.jfr"))) {
            for (byte[] part; (part = bean.readStream(stream)) != null; ) out.write(part);
        }
    }

    /** Prints the address of a JMX server on the loopback interface, and commits until a line comes in. */
    static void serveJmx() throws Exception {
        System.setProperty("java.rmi.server.hostname", "127.0.0.1");
        RMIServerSocketFactory loopback = port -> new ServerSocket(port, 0, InetAddress.getByName("127.0.0.1"));
        JMXConnectorServer server = JMXConnectorServerFactory.newJMXConnectorServer(
                new JMXServiceURL("service:jmx:rmi://127.0.0.1"),
                Map.of(RMIConnectorServer.RMI_SERVER_SOCKET_FACTORY_ATTRIBUTE, loopback),
                ManagementFactory.getPlatformMBeanServer());
        server.start();
        System.out.println(server.getAddress());
        serve();
        System.exit(0);
    }

    @Name("test.Request")
    static class Request extends Event {
        @Contextual
        String kind;
    }

    static void search() {
        for (int i = 0; i < 8; i++) Workloads.sink += Workloads.spin();
    }

    static void order() {
        for (int i = 0; i < 8; i++) Workloads.sink += Workloads.spin();
    }

    /** Requests of two kinds take turns on the same virtual threads, which take turns on their carriers. */
    static void requests() {
        try (var pool = Executors.newFixedThreadPool(8, Thread.ofVirtual().factory())) {
            for (int i = 0; i < 100; i++) {
                boolean isSearch = i % 3 == 0;
                pool.execute(() -> {
                    Request request = new Request();
                    request.kind = isSearch ? "search" : "order";
                    request.begin();
                    for (int part = 0; part < 2; part++) {
                        Thread.yield();
                        if (isSearch) search(); else order();
                    }
                    request.commit();
                });
            }
        }
    }

    static void serve() throws Exception {
        tick(0);
        System.out.println("ready");
        for (long number = 1; System.in.available() == 0; number++) {
            tick(number);
            Thread.sleep(1);
        }
    }

    static void flatOut() {
        for (int i = 0; i < 1_500_000; i++) tick(i);
    }

    static void forEver() throws Exception {
        for (long number = 0; ; number++) {
            tick(number);
            if (number % 1000 == 0) Thread.sleep(1);
        }
    }

    static void weights() throws Exception {
        for (int i = 0; i < 500_000; i++) Sources.sink = new byte[1000];
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ObjectAllocationSample").with("throttle", "off");
            recording.start();
            for (int i = 0; i < 100_000; i++) Sources.sink = new byte[1000];
            recording.stop();
            long weight = read(recording).stream().mapToLong(e -> e.getLong("weight")).sum();
            assert weight > 90e6 && weight < 115e6 : weight;
        }
    }

    static long residentKilobytes() throws Exception {
        return 4 * Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
    }

    static void cycles() throws Exception {
        for (int i = 0; i < 50; i++) {
            Thread.ofPlatform().daemon().start(() -> {
                while (true) {
                    tick(1);
                    java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
                }
            });
        }
        List<Long> sizes = new ArrayList<>();
        for (int round = 0; round < 400; round++) {
            try (Recording recording = new Recording()) {
                recording.start();
                tick(0);
            }
            if (round % 100 == 99) {
                System.gc();
                sizes.add(residentKilobytes());
            }
        }
        assert sizes.getLast() - sizes.get(1) < 12_000 : sizes;
    }
}

// The run from which the start-up image is made. The image holds the classes that this loads, and the register code of
// the methods that this calls. So it does a little of everything that short programs do, the commonest things first.
import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.math.*;
import java.net.*;
import java.nio.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.jar.*;
import java.util.regex.*;
import java.util.stream.*;

public class Training {
    static final PrintStream OUT = new PrintStream(new BufferedOutputStream(OutputStream.nullOutputStream()), true);
    static final List<String> WORDS = List.of("godwit", "curlew", "knot", "ruff", "dunlin", "knot", "bar-tailed \u00e9\u20ac");

    enum Colour { RED, GREEN }

    sealed interface Shape {}

    record Circle(double radius) implements Shape {}

    record Box(int width, long height, String name, Colour colour, boolean open) implements Shape {}

    @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
    @interface Marked {
        int value() default 1;
    }

    static void show(Object... values) {
        for (Object value : values) OUT.println(value);
    }

    public static void main(String[] args) throws Throwable {
        System.out.print("");
        language();
        captures(1, 2, 3, "a", "b", "c");
        collections();
        streams();
        text();
        Path folder = Files.createTempDirectory("godwit");
        files(folder);
        jars(folder);
        Files.delete(folder);
        numbersAndTimes();
        threads();
        reflection();
        loadTheJdksOwnChoice();
    }

    static void language() {
        int count = WORDS.size();
        Runnable capturing = () -> show("count " + count, count + ":" + 1.5 * count + 'c' + WORDS + (count > 1) + (long) count);
        capturing.run();
        Function<String, Integer> length = String::length;
        Supplier<List<Integer>> maker = ArrayList::new;
        BinaryOperator<Long> sum = Long::sum;
        show(length.andThen(n -> n * 2).apply("text"), maker.get(), sum.apply(1L, 2L));
        for (Object shape : List.of(new Circle(1), new Box(1, 2, "box", Colour.RED, true), Colour.GREEN, "text", 1)) {
            show(shape, shape.hashCode(), shape.equals(new Circle(1)), switch (shape) {
                case Circle(double radius) when radius > 0 -> radius;
                case Box box -> box.equals(new Box(1, 2, "", null, true));
                case Colour colour -> switch (colour) { case RED -> 1; case Colour other -> other.name(); };
                case String word -> switch (word) { case "a" -> 1; case String other -> other; };
                default -> Colour.valueOf("RED");
            });
        }
        try {
            Object nothing = count > 0 ? null : "";
            nothing.toString();
        } catch (NullPointerException e) {
            new IllegalStateException("wrapped", e).printStackTrace(OUT);
        }
    }

    /** The constructor of a lambda needs a form for each list of the types that it captures. */
    static void captures(int i, long j, double d, Object a, Object b, Object c) {
        Object e = a, f = b;
        int k = i;
        List<Runnable> shapes = List.of(() -> show(a), () -> show(a, b), () -> show(a, b, c), () -> show(a, b, c, e),
                () -> show(a, b, c, e, f), () -> show(i), () -> show(j), () -> show(d), () -> show(i, k), () -> show(a, i),
                () -> show(i, a), () -> show(a, j), () -> show(j, a), () -> show(a, d), () -> show(a, b, i), () -> show(a, i, b),
                () -> show(i, a, b), () -> show(a, i, k), () -> show(a, b, j), () -> show(a, b, c, i));
        shapes.forEach(Runnable::run);
    }

    static void collections() {
        for (Collection<String> each : List.of(new ArrayList<String>(), new LinkedList<String>(), new ArrayDeque<String>(),
                new HashSet<String>(), new LinkedHashSet<String>(), new TreeSet<String>(), new PriorityQueue<String>(),
                new CopyOnWriteArrayList<String>(), new ConcurrentLinkedQueue<String>(), new Stack<String>())) {
            each.addAll(WORDS);
            each.remove("ruff");
            each.removeIf(String::isEmpty);
            each.forEach(OUT::print);
            show(each, each.contains("knot"), each.hashCode(), List.copyOf(each), Set.copyOf(each), each.stream().count());
            if (each instanceof Queue<String> queue) show(queue.peek(), queue.poll());
        }
        for (Map<String, Integer> each : List.of(new HashMap<String, Integer>(), new LinkedHashMap<String, Integer>(),
                new TreeMap<String, Integer>(), new ConcurrentHashMap<String, Integer>(), new WeakHashMap<String, Integer>())) {
            for (String word : WORDS) each.merge(word, 1, Integer::sum);
            each.computeIfAbsent("new", String::length);
            each.compute("new", (key, value) -> value + 1);
            each.forEach((key, value) -> show(key, value));
            show(each, each.getOrDefault("", 0), each.keySet(), each.values(), each.remove("new"), Map.copyOf(each));
            show(each.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList());
        }
        List<String> sorted = new ArrayList<>(WORDS);
        sorted.sort(Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));
        Collections.shuffle(sorted, new Random(1));
        Collections.sort(sorted);
        int[] numbers = new Random(1).ints(100, 0, 9).toArray();
        Arrays.sort(numbers);
        show(Arrays.toString(numbers), Arrays.binarySearch(numbers, 1), Arrays.asList(1, 2), sorted.reversed(), sorted.subList(0, 1));
        show(EnumSet.allOf(Colour.class), new EnumMap<>(Map.of(Colour.RED, 1)), new BitSet(), Collections.unmodifiableList(sorted));
    }

    static void streams() {
        show(WORDS.stream().filter(word -> !word.isEmpty()).map(String::toUpperCase).distinct().sorted().skip(1).limit(3)
                .collect(Collectors.joining(", ")));
        show(WORDS.stream().collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.counting())));
        show(WORDS.stream().collect(Collectors.partitioningBy(String::isBlank, Collectors.toSet())));
        show(WORDS.stream().collect(Collectors.toMap(Function.identity(), String::length, Math::max)));
        show(WORDS.stream().flatMap(word -> word.chars().boxed()).reduce(0, Integer::sum), WORDS.stream().anyMatch(String::isBlank));
        show(WORDS.stream().mapToInt(String::length).summaryStatistics(), WORDS.stream().mapToDouble(String::length).average());
        show(WORDS.stream().max(Comparator.comparingInt(String::length)).map(String::trim).orElseThrow(), WORDS.stream().findFirst());
        show(IntStream.rangeClosed(1, 9).filter(n -> n > 1).map(n -> n * n).sum(), LongStream.range(0, 3).mapToObj(n -> n).toList());
        show(Stream.iterate(1, n -> n + 1).takeWhile(n -> n < 3).collect(Collectors.toList()), Stream.of(1, 2).toArray(Integer[]::new));
    }

    static void text() {
        for (String word : WORDS) {
            show(word.strip().toLowerCase().repeat(2).replace("n", "m").substring(1).split("-"), word.compareTo("k"), word.indexOf("t"));
            show(new StringBuilder(word).reverse().append(1).append(2.5).insert(0, 'c'), String.join("", word, word), word.lines().count());
            show(new String(word.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8), Character.isLetter(word.charAt(0)));
        }
        OUT.printf("%d %5s %-8s %.2f %08.3f %x %,d %c %b %e%n", 1, "a", "b", 1.5, 2.5f, 255, 1_000_000L, 'c', true, 1e9);
        Matcher matcher = Pattern.compile("(?i)^(?<name>[a-z]+?)\\s*(\\d{1,3}|\\w+)?\\b.*?(?:[^,;]|\\.)$").matcher("Knot 12 x");
        while (matcher.find()) show(matcher.group("name"), matcher.group(2), matcher.start());
        show("a  b".replaceAll("(\\s)+", "$1"), "a, b".split("\\W+"), "12".matches("\\d+"), matcher.reset().results().count());
        Scanner scanner = new Scanner("1 2.5 word\nline");
        show(scanner.nextInt(), scanner.next(), scanner.nextLine(), Integer.parseInt("1"), Double.parseDouble("1.25e3"));
        show(new StringTokenizer("a b").nextToken(), Base64.getEncoder().encodeToString(new byte[4]), HexFormat.of().toHexDigits(1));
    }

    static void files(Path folder) throws IOException {
        Path file = folder.resolve("words.txt");
        Files.write(file, WORDS);
        Files.writeString(file, Files.readString(file), StandardOpenOption.APPEND);
        try (var writer = new PrintWriter(new BufferedWriter(new FileWriter(file.toFile(), true)))) {
            writer.println(Files.readAllLines(file));
        }
        try (var reader = new BufferedReader(new InputStreamReader(new FileInputStream(file.toFile())));
                var lines = Files.lines(file); var entries = Files.walk(folder)) {
            show(reader.readLine(), lines.count(), entries.filter(Files::isRegularFile).toList(), Files.size(file), Files.exists(file));
        }
        new Properties().load(new StringReader("key=value"));
        show(ByteBuffer.allocate(8).putInt(1).flip().getInt(), System.getenv("HOME"), file.toUri());
        Files.deleteIfExists(file);
    }

    static void jars(Path folder) throws Exception {
        Path jar = folder.resolve("circle.jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                var in = Training.class.getResourceAsStream("Training$Shape.class")) {
            out.putNextEntry(new JarEntry("Training$Shape.class"));
            in.transferTo(out);
        }
        try (var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            show(loader.loadClass("Training$Shape"), ServiceLoader.load(Runnable.class, loader).findFirst());
        }
        Files.delete(jar);
    }

    static void numbersAndTimes() {
        show(BigInteger.TEN.pow(30).add(BigInteger.ONE).mod(BigInteger.TWO), new BigDecimal("1.25").divide(BigDecimal.TEN, 2, RoundingMode.UP));
        show(LocalDate.of(2025, 1, 1).plusDays(1), Instant.now(), Duration.ofSeconds(61), ZonedDateTime.now(), new Date());
        show(LocalDateTime.now().format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm")), new DecimalFormat("#.00").format(1.5));
        show(UUID.randomUUID(), ThreadLocalRandom.current().nextDouble(), Math.random(), MessageFormat.format("{0}", "text"));
    }

    static void threads() throws Exception {
        var count = new AtomicLong();
        var lock = new ReentrantLock();
        var done = new CountDownLatch(2);
        Runnable work = () -> {
            lock.lock();
            count.addAndGet(ThreadLocal.withInitial(() -> 1).get());
            lock.unlock();
            done.countDown();
        };
        for (var pool : List.of(Executors.newFixedThreadPool(2), Executors.newVirtualThreadPerTaskExecutor())) {
            try (pool) {
                pool.submit(work).get();
                show(CompletableFuture.supplyAsync(() -> 1, pool).thenApply(n -> n + 1).join());
            }
        }
        done.await();
        Thread.sleep(1);
        show(IntStream.range(0, 100).parallel().sum());
    }

    @Marked
    static void reflection() throws Throwable {
        show(Circle.class.getDeclaredConstructor(double.class).newInstance(1), Box.class.getRecordComponents()[0].getGenericType());
        show(String.class.getMethod("length").invoke(""), Training.class.getDeclaredField("WORDS").get(null));
        show(Training.class.getDeclaredMethod("reflection").getAnnotation(Marked.class).value());
        show(MethodHandles.lookup().findVirtual(String.class, "length", MethodType.methodType(int.class)).bindTo("").invoke());
        show(StackWalker.getInstance().walk(Stream::toList).size());
    }

    static void loadTheJdksOwnChoice() throws IOException {
        Path list = Path.of(System.getProperty("java.home"), "lib", "classlist");
        for (String line : Files.exists(list) ? Files.readAllLines(list) : List.<String>of()) {
            try {
                Class.forName(line.split(" ")[0].replace('/', '.'), false, null);
            } catch (ClassNotFoundException e) {
                // A comment, or a class of another loader.
            }
        }
    }
}

// ImageTests <test> <build folder>: runs VMs on spoilt copies of the start-up image.
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

public class ImageTests {
    static final List<String> FILES = List.of("classes.image", "objects.image");
    static Path build;

    public static class Subject {
        public static void main(String[] args) {
            System.out.println(List.of(1, 2, 3).stream().map(n -> "%d!".formatted(n)).toList() + " " + Object.class.getModule());
        }
    }

    /** Its lambdas are all the JDK's. */
    public static class Composing {
        public static void main(String[] args) {
            var lambda = IntUnaryOperator.identity().andThen(IntUnaryOperator.identity());
            Class<?> type = lambda.getClass();
            System.out.print(List.of("result", lambda.applyAsInt(7), type.isHidden(), type.isSynthetic(), type.getNestHost()));
        }
    }

    public static class Surroundings {
        public static void main(String[] args) {
            System.out.print(List.of(Locale.getDefault(), TimeZone.getDefault().getID(), Runtime.getRuntime().availableProcessors(),
                    System.getProperty("greeting"), System.out.charset()));
            System.out.print(Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16));
        }
    }

    public static void main(String[] args) throws Exception {
        build = Path.of(args[1]);
        ImageTests.class.getDeclaredMethod(args[0]).invoke(null);
    }

    static String run(Class<?> main, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(build.resolve("godwit").toString()));
        command.addAll(List.of(options));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        return new String(new ProcessBuilder(command).redirectErrorStream(true).start().getInputStream().readAllBytes()).strip();
    }

    static void expect(boolean holds, Object seen) {
        if (!holds) throw new AssertionError(seen);
    }

    static void expectSuccess(String... options) throws IOException {
        String output = run(Subject.class, options);
        expect(output.equals("[1!, 2!, 3!] module java.base"), output);
    }

    static byte[] read(String file) throws IOException {
        return Files.readAllBytes(build.resolve("jdk/lib/server").resolve(file));
    }

    /** Spoils each file in turn. The program must run, and under -Xshare:on the VM must complain, if it can tell at once. */
    static void spoil(UnaryOperator<byte[]> change, String complaint) throws IOException {
        Path folder = Files.createTempDirectory("godwit");
        for (String spoilt : FILES) {
            for (String file : FILES) {
                byte[] bytes = file.equals(spoilt) ? change.apply(read(file)) : read(file);
                if (bytes != null) Files.write(folder.resolve(file), bytes);
            }
            expectSuccess("-XX:StartupImage=" + folder);
            if (complaint != null) {
                String output = run(Subject.class, "-XX:StartupImage=" + folder, "-Xshare:on");
                expect(output.contains(spoilt + " " + complaint), output);
            }
            for (String file : FILES) Files.deleteIfExists(folder.resolve(file));
        }
        Files.delete(folder);
    }

    static void isUsed() throws IOException {
        expectSuccess("-Xshare:on");
        String builder = "jdk.internal.module.SystemModuleFinders ";
        expect(!run(Subject.class, "-verbose:class").contains(builder), "the boot layer was built");
        expect(run(Subject.class, "-verbose:class", "-Xshare:off").contains(builder), "the boot layer was not built");
    }

    static void holdsTheJdksLambdas() throws IOException {
        String generator = "jdk.internal.classfile.impl.DirectClassBuilder ";
        for (String sharing : List.of("-Xshare:on", "-Xshare:off")) {
            String output = run(Composing.class, "-verbose:class", sharing);
            expect(output.contains("[result, 7, true, true, interface java.util.function.IntUnaryOperator]"), output);
            expect(output.contains(generator) == sharing.endsWith("off"), sharing);
        }
    }

    static void missing() throws IOException {
        spoil(bytes -> null, "cannot be opened");
    }

    static void truncated() throws IOException {
        spoil(bytes -> new byte[0], "is damaged");
        spoil(bytes -> Arrays.copyOf(bytes, bytes.length / 2), "is damaged");
    }

    static void foreign() throws IOException {
        for (int offset : new int[] {0, 8, 16}) { // The build's id, and the JDK's size and time.
            spoil(bytes -> {
                bytes[offset]++;
                return bytes;
            }, "was made by another build of Godwit or for another JDK");
        }
    }

    static void damaged() throws IOException {
        Random random = new Random(1);
        for (int gap : new int[] {500, 50_000}) {
            spoil(bytes -> {
                // The end is left whole, so that the index of classes stays usable.
                for (int i = 64; i < bytes.length * 0.9; i += 1 + random.nextInt(gap)) bytes[i] ^= 1 << random.nextInt(8);
                return bytes;
            }, null);
        }
    }

    static void holdsNothingOfItsBuilder() throws IOException {
        for (String file : FILES) {
            String text = new String(read(file), ISO_8859_1);
            for (String secret : List.of(build.toString(), System.getenv("PATH"))) expect(!text.contains(secret), secret);
        }
    }

    static void leavesEachRunItsOwn() throws IOException {
        Set<String> outputs = new HashSet<>();
        for (int i = 0; i < 8; i++) {
            outputs.add(run(Surroundings.class, "-Xshare:on", "-Duser.language=tr", "-Duser.country=TR", "-Duser.timezone=Asia/Tokyo",
                    "-XX:ActiveProcessorCount=7", "-Dgreeting=hello", "-Dstdout.encoding=KOI8-R"));
        }
        expect(outputs.stream().allMatch(text -> text.startsWith("[tr_TR, Asia/Tokyo, 7, hello, KOI8-R]")), outputs);
        expect(outputs.size() > 1, "every run has the same order in Set.of");
    }
}

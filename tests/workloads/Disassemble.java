import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Runs javap on the JDK's own classes. The argument is their number, and if there are fewer it starts again. */
public class Disassemble {
    public static void main(String[] args) throws IOException {
        ToolProvider javap = ToolProvider.findFirst("javap").orElseThrow();
        try (Stream<Path> files = Files.walk(Path.of(URI.create("jrt:/java.base/java")))) {
            List<Path> all = files.filter(Files::isRegularFile).sorted().toList();
            Stream.generate(() -> all).flatMap(List::stream).limit(Integer.parseInt(args[0])).forEach(file -> {
                StringWriter text = new StringWriter();
                PrintWriter out = new PrintWriter(text);
                int status = javap.run(out, out, "-c", "-p", "-l", "-s", "-constants", file.toUri().toString());
                System.out.println(file + " " + status + " " + text.toString().hashCode());
            });
        }
    }
}

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Starts this JDK's jwebserver on loopback and fetches files from it. The argument is the number of rounds. */
public class Browse {
    public static void main(String[] args) throws Exception {
        Path site = Files.createDirectories(Path.of("site")).toAbsolutePath();
        Files.writeString(site.resolve("index.html"), "<h1>Waders</h1>");
        Files.writeString(site.resolve("long.txt"), "bar-tailed godwit\n".repeat(5000));
        Process server = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "jwebserver").toString(),
                "-J-Dsun.net.httpserver.nodelay=true", "-b", "127.0.0.1", "-p", "0", "-o", "none", "-d", site.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        Map<String, Integer> answers = new TreeMap<>();
        try (HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            URI root = URI.create(server.inputReader().lines()
                    .filter(line -> line.startsWith("URL ")).findFirst().orElseThrow().substring("URL ".length()));
            for (int round = 0; round < Integer.parseInt(args[0]); round++) {
                for (String page : List.of("/", "/long.txt", "/absent")) {
                    HttpResponse<String> response = client.send(
                            HttpRequest.newBuilder(root.resolve(page)).build(), HttpResponse.BodyHandlers.ofString());
                    String type = response.headers().firstValue("Content-Type").orElseThrow();
                    answers.merge(page + " " + response.statusCode() + " " + type + " " + response.body().hashCode(),
                            1, Integer::sum);
                }
            }
        } finally {
            server.destroy();
        }
        answers.forEach((answer, count) -> System.out.println(answer + " x" + count));
        System.out.println("The server ended with " + server.waitFor());
    }
}

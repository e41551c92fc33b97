import java.io.BufferedReader;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Stuck, running on Godwit. */
final class Target implements AutoCloseable {
    final Process process;
    final String pid;
    final BufferedReader output;

    Target(String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(System.getProperty("godwit")));
        command.addAll(List.of(options));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), "Stuck", "an-argument"));
        process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        pid = Long.toString(process.pid());
        output = process.inputReader();
        assert output.readLine().equals("ready");
    }

    Path socket() {
        return Path.of("/tmp/.java_pid" + pid);
    }

    Path perfData() {
        return Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"), pid);
    }

    /** The VM writes it in the background. */
    void awaitPerfData() throws Exception {
        while (!Files.exists(perfData()) || Files.size(perfData()) == 0) Thread.sleep(5);
    }

    static String run(int exitCode, String... command) throws Exception {
        Process tool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String text = new String(tool.getInputStream().readAllBytes());
        assert tool.waitFor() == exitCode : text;
        return text;
    }

    /** One of the stock JDK's tools. */
    static String tool(String name) {
        return System.getProperty("java.home") + "/bin/" + name;
    }

    String jcmd(String command) throws Exception {
        return run(0, tool("jcmd"), pid, command);
    }

    String dumpBySignal() throws Exception {
        run(0, "sh", "-c", "kill -QUIT " + pid);
        StringBuilder dump = new StringBuilder();
        while (dump.indexOf("Found 1") < 0) dump.append(output.readLine().concat("\n"));
        return dump.toString();
    }

    String send(String request) throws IOException {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket()))) {
            channel.write(ByteBuffer.wrap(request.getBytes()));
            channel.shutdownOutput();
            return new String(Channels.newInputStream(channel).readAllBytes());
        }
    }

    @Override
    public void close() throws Exception {
        process.getOutputStream().close();
        assert process.waitFor() == 0;
        assert !Files.exists(socket()) && !Files.exists(perfData());
    }
}

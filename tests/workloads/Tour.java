import com.sun.net.httpserver.HttpServer;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.nio.file.*;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.server.UnicastRemoteObject;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.*;
import java.util.logging.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;
import javax.imageio.ImageIO;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.*;
import jdk.jshell.JShell;

/** A short visit to parts of the class library that ask something special of a VM. */
public class Tour {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    record Order(int number, List<String> items) implements Serializable {}

    public interface Greeter extends Remote {
        String greet(String name) throws RemoteException;
    }

    static Object serialization() throws Exception {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(List.of(new Order(1, List.of("tea")), new TreeMap<>(Map.of(1, 2))));
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    /** The stylesheet is compiled to old class files. */
    static Object xslt() throws Exception {
        String sheet = """
                <x:stylesheet version='1.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'><x:template match='/'>
                <x:for-each select='//b'><x:sort select='@n'/><x:value-of select='@n'/></x:for-each>
                </x:template></x:stylesheet>""";
        var result = new StringWriter();
        TransformerFactory.newInstance().newTransformer(new StreamSource(new StringReader(sheet)))
                .transform(new StreamSource(new StringReader("<a><b n='2'/><b n='1'/></a>")), new StreamResult(result));
        return result;
    }

    static Object cryptography() throws Exception {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new GCMParameterSpec(128, new byte[12]));
        var keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        Signature signature = Signature.getInstance("Ed25519");
        signature.initSign(keys.getPrivate());
        byte[] signed = signature.sign();
        signature.initVerify(keys.getPublic());
        return HexFormat.of().formatHex(cipher.doFinal(new byte[20])) + " " + signature.verify(signed);
    }

    static Object http() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0, "/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getRequestBody().transferTo(exchange.getResponseBody());
            exchange.close();
        });
        server.start();
        URI address = new URI("http", null, LOOPBACK.getHostAddress(), server.getAddress().getPort(), "/", null, null);
        try (HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            return client.send(HttpRequest.newBuilder(address).POST(HttpRequest.BodyPublishers.ofString("echo")).build(),
                    HttpResponse.BodyHandlers.ofString()).body();
        } finally {
            server.stop(0);
        }
    }

    static Object rmi() throws Exception {
        System.setProperty("java.rmi.server.hostname", LOOPBACK.getHostAddress());
        Greeter greeter = name -> "hello, " + name;
        var stub = (Greeter) UnicastRemoteObject.exportObject(greeter, 0, null, port -> new ServerSocket(port, 5, LOOPBACK));
        try {
            return stub.greet("stub");
        } finally {
            UnicastRemoteObject.unexportObject(greeter, true);
        }
    }

    static Object logging() {
        List<String> callers = new ArrayList<>();
        Logger logger = Logger.getAnonymousLogger();
        logger.setFilter(entry -> !callers.add(entry.getSourceClassName() + "." + entry.getSourceMethodName()));
        logger.info("unseen");
        return callers;
    }

    static Object process() throws Exception {
        Process child = new ProcessBuilder("sh", "-c", "echo child; exit 3").start();
        return child.inputReader().readLine() + " " + child.onExit().get().exitValue();
    }

    static Object fileSystems() throws Exception {
        Path archive = Path.of("tour.zip");
        try (WatchService watcher = FileSystems.getDefault().newWatchService()) {
            Path.of(".").register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            try (var zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
                return Files.readString(Files.writeString(zip.getPath("note"), "zipped")) + " "
                        + watcher.take().pollEvents().getFirst().context();
            }
        } finally {
            Files.delete(archive);
        }
    }

    static Object images() throws Exception {
        System.setProperty("java.awt.headless", "true");
        var image = new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB);
        var pen = image.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.fillOval(3, 3, 40, 50);
        return ImageIO.write(image, "png", new File("oval.png"));
    }

    static Object jshell() {
        try (JShell shell = JShell.builder().executionEngine("local").build()) {
            return shell.eval("6 * 7").getFirst().value();
        }
    }

    public static void main(String[] arguments) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> e.printStackTrace(System.out));
        List.of(serialization(), xslt(), cryptography(), http(), rmi(), logging(), process(), fileSystems(), images(),
                jshell()).forEach(System.out::println);
    }
}

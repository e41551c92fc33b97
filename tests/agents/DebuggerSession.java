import java.io.IOException;
import java.io.PrintStream;
import java.io.Reader;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Drives the JDK's jdb, and prints the conversation. The debugged VM is another of the kind that runs this, with the JDK's
 * jdwp agent on a port of the loopback interface that the system picks.
 */
public class DebuggerSession {
    static final String PROMPT = "\\w+\\[1\\] $";
    static Reader answers;
    static PrintStream commands;

    static String readUntil(Reader reader, String end) throws IOException {
        StringBuilder text = new StringBuilder();
        Matcher matcher = Pattern.compile(end, Pattern.DOTALL).matcher(text);
        while (!matcher.reset(text).find()) {
            int next = reader.read();
            if (next < 0) throw new AssertionError("no " + end + " in " + text);
            text.append((char) next);
        }
        return text.toString();
    }

    static String send(String command, String end) throws IOException {
        commands.println(command);
        commands.flush();
        return readUntil(answers, end);
    }

    static void ask(String command) throws IOException {
        String answer = send(command, PROMPT).replaceAll("(?m)^.*java\\.lang\\.(Virtual)?Thread.*\n|^.*Continuation.*\n", "");
        System.out.println(command + ": " + answer.replaceAll("id=\\d+|0x\\w+", "id").replaceAll(PROMPT, "").strip());
    }

    /** For a command after which the program runs. The prompt of a running program comes at no fixed place. */
    static void run(String command) throws IOException {
        String answer = send(command, "bci=\\d+.*" + PROMPT);
        System.out.println(command + ": " + answer.replaceAll("> |" + PROMPT, "").strip());
    }

    public static void main(String[] args) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process debuggee = new ProcessBuilder(java, "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0",
                "-cp", System.getProperty("java.class.path"), "Debuggee").redirectErrorStream(true).start();
        Process debugger = null;
        try {
            String port = readUntil(debuggee.inputReader(), "address: \\d+\n").replaceAll("\\D", "");
            debugger = new ProcessBuilder(args[0], "-J-XX:TieredStopAtLevel=1", "-attach", "127.0.0.1:" + port)
                    .redirectErrorStream(true).start();
            answers = debugger.inputReader();
            commands = new PrintStream(debugger.getOutputStream());
            converse();
            debuggee.inputReader().lines().forEach(System.err::println);
            System.out.println("exit code " + debuggee.waitFor());
        } finally {
            debuggee.destroyForcibly();
            if (debugger != null) debugger.destroyForcibly();
        }
    }

    static void converse() throws IOException {
        readUntil(answers, "VM Started.*" + PROMPT);
        ask("stop in Debuggee.ready");
        run("cont");
        ask("stop in Debuggee.deposit");
        run("cont");
        for (String command : new String[] {"where", "locals", "print this.balance", "print note.length()"}) ask(command);
        System.out.println(send("threads", PROMPT).lines().filter(line -> line.contains(" main ")).toList().size() + " main");
        run("step");
        ask("set side = 4");
        run("next");
        ask("locals");
        run("step up");
        run("stepi");
        ask("watch Debuggee.balance");
        run("cont");
        ask("unwatch Debuggee.balance");
        ask("catch java.lang.NumberFormatException");
        run("cont");
        ask("where");
        run("cont");
        ask("locals");
        run("next");
        ask("where");
        run("cont");
        ask("where");
        send("cont", "The application exited");
    }
}

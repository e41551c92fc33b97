import java.util.List;

/** Agents that come by jcmd. */
public class Latecomer {
    static String jcmd(String tool, String... arguments) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(tool, "-J-XX:TieredStopAtLevel=1", "" + ProcessHandle.current().pid());
        builder.command().addAll(List.of(arguments));
        return new String(builder.start().getInputStream().readAllBytes()).replaceFirst("\\d+:\n", "");
    }

    public static void main(String[] arguments) throws Exception {
        String tool = arguments[0], jar = arguments[1], library = arguments[2];
        System.out.print(jcmd(tool, "JVMTI.agent_load", library, "refuse"));
        System.out.print(jcmd(tool, "JVMTI.agent_load", '"' + library + '"', "attached"));
        System.out.print(jcmd(tool, "JVMTI.agent_load", jar));
        System.out.print(jcmd(tool, "JVMTI.agent_load", jar, "\"a=b, c\""));

        Agent.hook = (event, object) -> System.out.println(event + " in a daemon: " + Thread.currentThread().isDaemon());
        Agent.enable(true, Agent.DATA_DUMP_REQUEST);
        System.out.print(jcmd(tool, "JVMTI.data_dump"));
    }
}

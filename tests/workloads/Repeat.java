import java.util.Arrays;
import java.util.spi.ToolProvider;

/** Runs a tool of the JDK again and again in one VM, as a build server does. Arguments: how often, the tool, and its own. */
public class Repeat {
    public static void main(String[] arguments) {
        ToolProvider tool = ToolProvider.findFirst(arguments[1]).orElseThrow();
        for (int left = Integer.parseInt(arguments[0]); left > 0; left--) {
            int status = tool.run(System.out, System.err, Arrays.copyOfRange(arguments, 2, arguments.length));
            if (status != 0) System.exit(status);
        }
    }
}

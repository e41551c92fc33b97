// Starts the `java` of its own java.home, as build tools do, and checks that the child runs on the same VM.
import java.nio.file.Path;

public class Parent {
    public static void main(String[] args) throws Exception {
        String vm = System.getProperty("java.vm.name");
        if (args.length > 0) {
            System.out.println("same VM: " + vm.equals(args[0]));
            System.exit(5);
        }
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process child = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), "Parent", vm)
                .inheritIO().start();
        System.out.println("child ended with " + child.waitFor());
    }
}

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes what the compilers and javadoc are given: for each size, that many copies of a Java 8 class in {@code <size>/},
 * and their names in {@code <size>.txt}. Each copy uses an earlier one.
 */
public class WriteCorpus {
    private static final int CLASSES_PER_PACKAGE = 20;

    public static void main(String[] args) throws IOException {
        String template = Files.readString(Path.of(args[0]));
        Path root = Path.of(args[1]).toAbsolutePath();
        for (String size : List.of(args).subList(2, args.length)) {
            List<String> names = new ArrayList<>();
            for (int number = 0; number < Integer.parseInt(size); number++) {
                Path file = root.resolve(size, packageOf(number), "Ledger" + number + ".java");
                Files.createDirectories(file.getParent());
                Files.writeString(file, template.replace("$PACKAGE", packageOf(number))
                        .replace("$EARLIER", packageOf(number / 2) + ".Ledger" + number / 2)
                        .replace("$N", Integer.toString(number)));
                names.add("\"" + file + "\"");
            }
            Files.write(root.resolve(size + ".txt"), names);
        }
    }

    private static String packageOf(int number) {
        return "branch" + number / CLASSES_PER_PACKAGE;
    }
}

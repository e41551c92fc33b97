package runner;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A command line, read from left to right. An option's value follows it after a space or an equals sign. */
public final class Arguments {
    private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|\\S)+");
    private static final Pattern QUOTED = Pattern.compile("'([^']*)'|\"([^\"]*)\"");

    private final Deque<String> words;
    private String option;
    private String attachedValue;

    public Arguments(List<String> words) {
        this.words = new ArrayDeque<>(words);
    }

    public boolean hasNext() {
        return !words.isEmpty();
    }

    public String nextOption() {
        String word = words.remove();
        int equals = word.startsWith("--") ? word.indexOf('=') : -1;
        option = equals < 0 ? word : word.substring(0, equals);
        attachedValue = equals < 0 ? null : word.substring(equals + 1);
        return option;
    }

    public String value() {
        String value = attachedValue != null ? attachedValue : words.poll();
        if (value == null || value.isEmpty() || value.startsWith("--")) throw new Failure(option + " needs a value");
        return value;
    }

    public int count() {
        return Integer.parseInt(valueLike("[1-9][0-9]{0,8}", "a whole number above 0"));
    }

    /** A number above 0, which may be followed by its unit. */
    public double amount(String unit) {
        String value = valueLike("(?=.*[1-9])[0-9]{0,8}\\.?[0-9]{1,8}(" + unit + ")?", "a number above 0");
        return Double.parseDouble(value.replace(unit, ""));
    }

    /** A name, an equals sign and words. */
    public Configuration namedWords() {
        return named(value(), Arguments::split);
    }

    /** A name, an equals sign and a command. The name of a known launcher may stand alone. */
    public Configuration namedCommand() {
        String value = value();
        return named(knownLauncher(value) != null ? value + "=" + value : value, Arguments::command);
    }

    /** A launcher and its options. A path with spaces needs no quotes if no options follow. */
    public static List<String> command(String text) {
        if (text.isBlank()) throw new Failure("a launcher cannot be blank");
        List<String> words = new ArrayList<>(text.contains("/") && Files.isRegularFile(Path.of(text)) ? List.of(text) : split(text));
        String launcher = Objects.requireNonNullElse(knownLauncher(words.getFirst()), words.getFirst());
        words.set(0, launcher.contains("/") ? Path.of(launcher).toAbsolutePath().toString() : launcher);
        return words;
    }

    /** The things that a list of names with commas stands for, in which a * stands for anything. */
    public static <T> List<T> choose(String names, List<T> known, Function<T, String> nameOf) {
        List<String> knownNames = known.stream().map(nameOf).toList();
        return Stream.of(names.split(",", -1)).map(String::strip).flatMap(name -> {
            String pattern = Pattern.quote(name).replace("*", "\\E.*\\Q");
            List<String> matches = knownNames.stream().filter(each -> each.matches(pattern)).toList();
            if (!matches.isEmpty()) return matches.stream();
            throw new Failure("'" + name + "' is not one of " + String.join(", ", new LinkedHashSet<>(knownNames)));
        }).distinct().map(name -> known.get(knownNames.indexOf(name))).toList();
    }

    public List<String> rest() {
        List<String> rest = List.copyOf(words);
        words.clear();
        return rest;
    }

    public Failure unknown() {
        return new Failure("unknown option " + option + "; try --help");
    }

    private String valueLike(String pattern, String description) {
        String value = value();
        if (!value.matches(pattern)) throw new Failure(option + " needs " + description + ", not '" + value + "'");
        return value;
    }

    private Configuration named(String value, Function<String, List<String>> reader) {
        String[] parts = value.split("=", 2);
        if (parts.length < 2 || parts[0].isBlank() || parts[0].startsWith("-") || parts[1].isBlank()) {
            throw new Failure(option + " needs a name, an equals sign and a value, not '" + value + "'");
        }
        return new Configuration(parts[0], reader.apply(parts[1]));
    }

    private static String knownLauncher(String name) {
        return switch (name) {
            case "godwit" -> Vms.GODWIT_UNRECORDED.command().getFirst();
            case "hotspot" -> Vms.HOTSPOT.command().getFirst();
            default -> null;
        };
    }

    /** At the spaces that are not within quotes. */
    private static List<String> split(String text) {
        return WORD.matcher(text).results().map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2")).toList();
    }
}

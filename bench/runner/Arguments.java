package runner;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/** A command line, read from left to right. An option's value follows it after a space or an equals sign. */
public final class Arguments {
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

    /** The things that a list of names with commas stands for. */
    public static <T> List<T> choose(String names, List<T> known, Function<T, String> nameOf) {
        List<String> knownNames = known.stream().map(nameOf).toList();
        return List.of(names.split(",", -1)).stream().map(String::strip).distinct().map(name -> {
            if (knownNames.contains(name)) return known.get(knownNames.indexOf(name));
            throw new Failure("'" + name + "' is not one of " + String.join(", ", knownNames));
        }).toList();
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
}

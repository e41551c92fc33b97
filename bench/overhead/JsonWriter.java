package overhead;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes records, lists, maps, strings and numbers as JSON, for which the JDK has no API. */
final class JsonWriter {
    private JsonWriter() {}

    static String write(Object value) {
        return switch (value) {
            case null -> "null";
            case String text -> text.codePoints().mapToObj(JsonWriter::escaped).collect(joining("", "\"", "\""));
            case Double number when !Double.isFinite(number) -> "null";
            case Double number when number == number.longValue() -> String.valueOf(number.longValue());
            case Boolean truth -> truth.toString();
            case Number number -> number.toString();
            case List<?> list when !list.isEmpty() && list.getFirst() instanceof Record ->
                    list.stream().map(JsonWriter::write).collect(joining(",\n  ", "[\n  ", "]"));
            case List<?> list -> list.stream().map(JsonWriter::write).collect(joining(", ", "[", "]"));
            case Map<?, ?> map -> new TreeMap<>(map).entrySet().stream()
                    .map(entry -> write(entry.getKey()) + ": " + write(entry.getValue())).collect(joining(", ", "{", "}"));
            default -> Arrays.stream(value.getClass().getRecordComponents())
                    .map(field -> write(field.getName()) + ": " + write(valueOf(field, value)))
                    .collect(joining(value instanceof Archive.Document ? ",\n " : ", ", "{", "}"));
        };
    }

    private static String escaped(int character) {
        if (character == '"' || character == '\\') return "\\" + (char) character;
        if (character == '\n') return "\\n";
        return character < ' ' ? "\\u%04x".formatted(character) : Character.toString(character);
    }

    private static Object valueOf(RecordComponent field, Object record) {
        try {
            return field.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}

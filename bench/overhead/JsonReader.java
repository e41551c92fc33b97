package overhead;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import runner.Failure;

/** Reads JSON into maps and lists, and those into records. */
final class JsonReader {
    private static final Pattern TOKEN =
            Pattern.compile("\\G[\\s\\uFEFF]*+(\"(?:[^\"\\\\]++|\\\\.)*+\"|-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?|true|false|null|\\S|$)");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|[bfnrt\"\\\\/])");

    private final Matcher tokens;
    private String token;

    private JsonReader(String text) {
        tokens = TOKEN.matcher(text);
        take();
    }

    static Object parse(String text) {
        JsonReader reader = new JsonReader(text);
        Object value = reader.value();
        reader.expect("");
        return value;
    }

    /** A member that the record lacks is ignored, and a null number is NaN. The place names the value in an error. */
    static Object bind(Object value, Type type, String place) {
        Type raw = type instanceof ParameterizedType generic ? generic.getRawType() : type;
        Type element = type instanceof ParameterizedType generic ? List.of(generic.getActualTypeArguments()).getLast() : null;
        boolean isReal = raw == double.class || raw == Double.class;
        return switch (value) {
            case null -> isReal ? Double.NaN : raw == String.class ? null : refuse(place + " is missing");
            case String _ when raw == String.class -> value;
            case Boolean _ when raw == boolean.class -> value;
            case Double _ when isReal -> value;
            case Double number when raw == int.class -> number.intValue();
            case Double number when raw == long.class -> number.longValue();
            case List<?> list when raw == List.class -> list.stream().map(each -> bind(each, element, place)).toList();
            case Map<?, ?> members when raw == Map.class -> {
                Map<Object, Object> map = new HashMap<>();
                members.forEach((key, each) -> map.put(key, bind(each, element, place + "." + key)));
                yield map;
            }
            case Map<?, ?> members when raw instanceof Class<?> record && record.isRecord() -> construct(record, members, place);
            default -> refuse(place + " has the wrong type");
        };
    }

    private static Object construct(Class<?> record, Map<?, ?> members, String place) {
        RecordComponent[] fields = record.getRecordComponents();
        Object[] values = Arrays.stream(fields)
                .map(field -> bind(members.get(field.getName()), field.getGenericType(), place + "." + field.getName())).toArray();
        try {
            return record.getDeclaredConstructor(Arrays.stream(fields).map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private Object value() {
        if (token.length() > 1 && token.startsWith("\"")) return unquoted(take());
        if (token.matches("-?\\d.*")) return Double.valueOf(take());
        if (token.matches("true|false")) return Boolean.valueOf(take());
        if (token.equals("{")) {
            Map<Object, Object> members = new HashMap<>();
            readUntil("}", () -> {
                Object key = value();
                expect(":");
                members.put(key, value());
            });
            return members;
        }
        if (token.equals("[")) {
            List<Object> elements = new ArrayList<>();
            readUntil("]", () -> elements.add(value()));
            return elements;
        }
        expect("null");
        return null;
    }

    private void readUntil(String closer, Runnable readOne) {
        take();
        for (boolean isFirst = true; !token.equals(closer); isFirst = false) {
            if (!isFirst) expect(",");
            readOne.run();
        }
        take();
    }

    private void expect(String wanted) {
        if (!token.equals(wanted)) refuse(token.isEmpty() ? "it ends too early" : "it is not JSON at character " + tokens.start(1));
        take();
    }

    private String take() {
        String taken = token;
        token = tokens.find() ? tokens.group(1) : "";
        return taken;
    }

    private static String unquoted(String literal) {
        return ESCAPE.matcher(literal.substring(1, literal.length() - 1)).replaceAll(escape -> {
            String code = escape.group(1);
            if (code.startsWith("u")) return Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.substring(1), 16)));
            return Matcher.quoteReplacement(code.equals("/") ? code : escape.group().translateEscapes());
        });
    }

    private static Object refuse(String reason) {
        throw new Failure(reason);
    }
}

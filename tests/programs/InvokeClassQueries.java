// Checks what reflection asks of the VM itself: nests, records, parameters, arrays, callers and stack walks.
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.StackWalker.Option;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

public class InvokeClassQueries {
    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.RECORD_COMPONENT, ElementType.TYPE_USE})
    @interface Note { String text(); float f() default 1.5f; double d() default -2; char c() default 'c'; }
    sealed interface Shape extends Serializable permits Dot, Line { }
    record Dot(@Note(text = "x") int x, List<String> tags) implements Shape { }
    static final class Line implements Shape {
        final Object inInitializer = new Serializable() { };
        Object inConstructor;
        Line() { inConstructor = new Serializable() { }; }
    }
    enum Colour { RED { }, GREEN }
    protected interface Expr { Object get() throws Throwable; }

    static List<String> sorted(Object[] values) { return Stream.of(values).map(String::valueOf).sorted().toList(); }

    static List<String> walk(Set<Option> options) {
        return StackWalker.getInstance(options).walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                .filter(name -> !name.startsWith("java.lang.invoke.")).map(name -> name.replaceAll("/.*", "")).toList());
    }

    public static void main(String[] args) throws Throwable {
        Line line = new Line();
        for (Class<?> c : List.of(void.class, long[].class, Shape[].class, Object.class, Shape.class, Dot.class, Expr.class,
                Colour.class, Colour.RED.getClass(), line.inInitializer.getClass(), line.inConstructor.getClass())) {
            show(c.getName(), () -> new Object[] {c.getModifiers(), c.accessFlags(), c.isRecord(), c.getPermittedSubclasses(),
                    c.getNestHost(), c.isNestmateOf(Line.class), c.getEnclosingClass(), c.getEnclosingConstructor(),
                    c.isAnonymousClass(), c.isMemberClass(), c.getGenericInterfaces(), c.getDeclaredFields().length,
                    c.getConstructors().length, Serializable.class.isAssignableFrom(c), c.isAssignableFrom(c)});
        }
        show("nest", () -> sorted(Line.class.getNestMembers()));
        show("members", () -> sorted(InvokeClassQueries.class.getDeclaredClasses()));
        show("public members", () -> sorted(Dot.class.getMethods()));
        show("fields of Class", () -> sorted(Class.class.getDeclaredFields()));
        show("assignable from null", () -> Dot.class.isAssignableFrom(null));
        for (RecordComponent c : Dot.class.getRecordComponents()) {
            show("component", () -> new Object[] {c, c.getAccessor(), c.getGenericType(), c.getAnnotations().length,
                    c.getAnnotatedType().getAnnotations().length});
        }
        Note note = Dot.class.getRecordComponents()[0].getAnnotation(Note.class);
        show("constants", () -> List.of(note.text(), note.f(), note.d(), note.c()));
        show("parameters", () -> Dot.class.getDeclaredConstructors()[0].getParameters());
        show("mandated", () -> Colour.class.getMethod("valueOf", String.class).getParameters()[0].isImplicit());

        List<Object> values = Arrays.asList(true, (byte) -1, 'a', (short) -2, 16777217, Long.MAX_VALUE, 0.1f, 0.1, "s", null);
        for (Class<?> type : List.of(boolean.class, byte.class, char.class, short.class, int.class, long.class,
                float.class, double.class, String.class)) {
            Object array = Array.newInstance(type, 1);
            show("set " + type, () -> values.stream().map(value -> result(() -> {
                Array.set(array, 0, value);
                return Array.get(array, 0);
            })).toList());
            show("get " + type, () -> Stream.<Expr>of(() -> Array.getBoolean(array, 0), () -> Array.getChar(array, 0),
                    () -> Array.getShort(array, 0), () -> Array.getLong(array, 0), () -> Array.getFloat(array, 0),
                    () -> { Array.setByte(array, 0, (byte) -3); return Array.get(array, 0); },
                    () -> { Array.setFloat(array, 0, 0.1f); return Array.get(array, 0); })
                    .map(InvokeClassQueries::result).toList());
        }
        show("not an array", () -> Array.getLength("text"));
        show("null array", () -> Array.get(null, 0));
        show("index", () -> Array.getInt(new int[1], 1));
        show("void", () -> Array.newInstance(void.class, 1));
        show("negative", () -> Array.newInstance(int.class, 0, -3));
        show("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        show("grid", () -> Array.newInstance(char[].class, 2, 1));

        Method lookup = MethodHandles.class.getMethod("lookup");
        show("caller", () -> lookup.invoke(null));
        show("caller of a handle", () -> MethodHandles.lookup().findStatic(Class.class, "forName",
                MethodType.methodType(Class.class, String.class)).invoke("InvokeClassQueries$Dot"));
        show("latest loader", () -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new ObjectOutputStream(bytes).writeObject(new Dot(3, null));
            return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        });
        Method walk = InvokeClassQueries.class.getDeclaredMethod("walk", Set.class);
        for (Option option : Option.values()) show("walk " + option, () -> walk.invoke(null, Set.of(option)));
        show("frame", () -> StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).walk(frames -> frames.skip(1).limit(1)
                .map(f -> List.of(f, f.getDeclaringClass(), f.getMethodType(), f.getDescriptor())).toList()));
        show("walk that throws", () -> StackWalker.getInstance().walk(frames -> Collections.emptyList().get(0)));
    }

    static Object result(Expr expression) {
        try {
            return expression.get();
        } catch (Throwable e) {
            return e;
        }
    }

    static void show(String label, Expr expression) {
        System.out.println(label + ": " + Arrays.deepToString(new Object[] {result(expression)}));
    }
}

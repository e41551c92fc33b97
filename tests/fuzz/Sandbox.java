import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Links and runs any bytes as a class that can name only harmless classes.
 *
 * <p>Arguments, to repeat what the fuzzer did: class files.
 */
public class Sandbox extends ClassLoader {
    static final Pattern HARMLESS = Pattern.compile("java\\.lang\\.(Object|String|StringBuilder|CharSequence|Number"
            + "|Boolean|Byte|Integer|Long|Double|Math|Record|Cloneable|Comparable|Throwable|\\w*Exception|\\w*Error"
            + "|invoke\\..*|runtime\\..*)|java\\.util\\.function\\..*");

    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!HARMLESS.matcher(name).matches()) throw new ClassNotFoundException(name);
        return Class.forName(name, false, null);
    }

    /** Null if the VM refuses it. */
    static Class<?> link(byte[] bytes) {
        try {
            Class<?> type = new Sandbox().defineClass(null, bytes, 0, bytes.length);
            type.getDeclaredFields(); // This verifies it.
            return type;
        } catch (LinkageError | SecurityException e) {
            return null;
        }
    }

    static Object[] argumentsFor(Executable target, int round) {
        Class<?>[] types = target.getParameterTypes();
        Object[] values = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            if (types[i] == boolean.class) values[i] = round % 2 == 0;
            else if (types[i] == char.class) values[i] = (char) round;
            else if (types[i].isPrimitive()) values[i] = (byte) (round - 1);
            else if (types[i].isArray()) values[i] = Array.newInstance(types[i].componentType(), round);
            else if (round > 0 && types[i].isInstance("text")) values[i] = "text";
        }
        return values;
    }

    static void run(Class<?> type, int rounds) {
        try {
            Constructor<?>[] constructors = Modifier.isAbstract(type.getModifiers()) || type.isEnum()
                    ? new Constructor<?>[0] : type.getDeclaredConstructors();
            Method[] methods = type.getDeclaredMethods();
            Executable.setAccessible(constructors, true);
            Executable.setAccessible(methods, true);
            Object receiver = null;
            for (int round = 0; round < rounds; round++) {
                for (Constructor<?> each : constructors) receiver = call(each, null, round);
                for (Method each : methods) {
                    if (receiver != null || Modifier.isStatic(each.getModifiers())) call(each, receiver, round);
                }
            }
        } catch (Error | IllegalArgumentException e) {
            // Its initialiser has failed, or reflection cannot describe it.
        }
    }

    static Object call(Executable target, Object receiver, int round) {
        try {
            Object[] arguments = argumentsFor(target, round);
            return target instanceof Method method ? method.invoke(receiver, arguments)
                    : ((Constructor<?>) target).newInstance(arguments);
        } catch (InvocationTargetException e) {
            e.getCause().getMessage(); // For a null pointer, this analyses the bytecode.
            return null;
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    public static void main(String[] files) throws Exception {
        for (String file : files) {
            Class<?> type = link(Files.readAllBytes(Path.of(file)));
            if (type != null) run(type, 4);
            System.out.println(Path.of(file).getFileName() + (type == null ? " is refused" : " has run"));
        }
    }
}

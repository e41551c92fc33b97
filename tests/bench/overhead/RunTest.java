package overhead;

/** Calls the method that the second argument names, of the class that the first names. */
public final class RunTest {
    public static void main(String[] args) throws ReflectiveOperationException {
        Class.forName("overhead." + args[0]).getMethod(args[1]).invoke(null);
    }
}

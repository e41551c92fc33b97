// Method handles: constant ones with combinators, and some picked from an array.
package kernels;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.LongSupplier;

public final class Handles implements LongSupplier {
    private static final MethodHandle MAX = find(Math.class, "max");
    private static final MethodHandle SUM = find(Integer.class, "sum");
    private static final MethodHandle CLAMPED_SUM =
            MethodHandles.filterReturnValue(SUM, MethodHandles.insertArguments(MAX, 0, 100));

    private final MethodHandle[] operations = {MAX, SUM, CLAMPED_SUM, find(Integer.class, "rotateLeft")};

    private static MethodHandle find(Class<?> holder, String name) {
        try {
            return MethodHandles.lookup().findStatic(holder, name, MethodType.methodType(int.class, int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public long getAsLong() {
        long checksum = 0;
        try {
            for (int i = 0; i < 20_000; i++) {
                checksum += (int) CLAMPED_SUM.invokeExact(i, -500);
                checksum += (int) operations[i & 3].invokeExact(i, 7);
                checksum += (long) SUM.invoke((Object) (i & 63), (short) 3);
            }
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
        return checksum;
    }
}

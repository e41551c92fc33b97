// Reading a referent through Unsafe must keep it alive, even in the middle of a collection that was about to clear it.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;

public class GcReferentReads {
    public static void main(String[] args) throws Throwable {
        Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Object unsafe = instance.get(null);
        long offset = (long) unsafe.getClass().getMethod("objectFieldOffset", Field.class)
                .invoke(unsafe, Reference.class.getDeclaredField("referent"));
        MethodHandle getObject = MethodHandles.lookup()
                .unreflect(unsafe.getClass().getMethod("getObject", Object.class, long.class)).bindTo(unsafe);

        int clearedWhileHeld = 0;
        for (int round = 0; round < 10; round++) {
            Reference<?>[] references = new Reference<?>[2_000];
            for (int i = 0; i < references.length; i++) references[i] = new WeakReference<>(new int[] {i});
            Object[] held = new Object[references.length];
            Thread collector = Thread.ofPlatform().start(System::gc);
            for (int i = 0; i < references.length; i++) {
                held[i] = getObject.invoke(references[i], offset);
                if (i % 50 == 0) Thread.yield();
            }
            collector.join();
            for (int i = 0; i < references.length; i++) {
                if (held[i] != null && references[i].refersTo(null)) clearedWhileHeld++;
            }
        }
        System.out.println("cleared while held: " + clearedWhileHeld);
    }
}

import java.io.*;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** An object is finalized exactly if Object's constructor has run for it, or it is a clone. */
public class GcFinalizerRegistration {
    static final Set<String> FINALIZED = new ConcurrentSkipListSet<>();

    static Object sink;

    static class Guarded {
        Guarded(int refusal) {
            if (refusal == 1) throw new IllegalArgumentException();
            super();
            if (refusal == 2) throw new IllegalStateException();
        }
    }

    abstract static class Heir extends Guarded {
        Heir(int refusal) {
            super(refusal);
        }

        @Override
        @SuppressWarnings("removal")
        protected void finalize() {
            FINALIZED.add(getClass().getSimpleName());
        }
    }

    static class RefusedBeforeSuper extends Heir {
        RefusedBeforeSuper() {
            super(1);
        }
    }

    static class RefusedAfterSuper extends Heir {
        RefusedAfterSuper() {
            super(2);
        }
    }

    static class Named implements Serializable, Cloneable {
        String name;

        Named rename(String name) {
            this.name = name;
            return this;
        }

        @Override
        @SuppressWarnings("removal")
        protected void finalize() {
            FINALIZED.add(name);
        }

        Named copy() throws CloneNotSupportedException {
            return (Named) clone();
        }
    }

    static void attempt(Runnable construction) {
        try {
            construction.run();
        } catch (RuntimeException e) {
            System.out.println(e.getClass());
        }
    }

    static void litter() throws Exception {
        attempt(RefusedBeforeSuper::new);
        attempt(RefusedAfterSuper::new);
        new Named().rename("constructed").copy().rename("cloned");
        Named.class.getDeclaredConstructor().newInstance().rename("reflected");
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new Named().rename("written"));
        ((Named) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).rename("read");
    }

    @SuppressWarnings("removal")
    public static void main(String[] arguments) throws Exception {
        // The constructor is compiled before it has an heir with a finalizer.
        for (int i = 0; i < 20_000; i++) sink = new Guarded(0);
        litter();
        for (int round = 0; round < 3 || (FINALIZED.size() < 6 && round < 50); round++) {
            System.gc();
            System.runFinalization();
        }
        System.out.println(FINALIZED);
    }
}

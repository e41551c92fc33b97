import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.*;
import java.util.function.Function;

/** Calls into C and back through java.lang.foreign. */
public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.global();
    static final MethodHandle LABS = LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow("labs"),
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
    static SymbolLookup symbols;

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(symbols.findOrThrow(name), type, options);
    }

    static MemorySegment callback(FunctionDescriptor type, Arena arena, Function<Object[], Object> body) throws Exception {
        MethodHandle apply = MethodHandles.lookup().findVirtual(Function.class, "apply", MethodType.genericMethodType(1));
        MethodHandle collecting = apply.bindTo(body).asCollector(Object[].class, type.argumentLayouts().size());
        return LINKER.upcallStub(collecting.asType(type.toMethodType()), type, arena);
    }

    static MemorySegment callback(Runnable body) throws Exception {
        return callback(FunctionDescriptor.ofVoid(), ARENA, arguments -> {
            body.run();
            return null;
        });
    }

    static void cLibrary() throws Throwable {
        System.out.println((long) function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS)).invoke(ARENA.allocateFrom("godwit")));
        MemorySegment text = ARENA.allocate(100);
        function("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE, ADDRESS),
                Linker.Option.firstVariadicArg(3)).invoke(text, 100L, ARENA.allocateFrom("%d %.2f %s"), -3, 2.5, ARENA.allocateFrom("end"));
        System.out.println(text.getString(0));
        long sum = 0;
        for (long i = 0; i < 50_000; i++) sum += (long) LABS.invokeExact(-i << 20);
        System.out.println(sum);

        try (Arena arena = Arena.ofConfined()) {
            AddressLayout toInt = ADDRESS.withTargetLayout(JAVA_INT);
            MemorySegment compare = callback(FunctionDescriptor.of(JAVA_INT, toInt, toInt), arena,
                    pair -> Integer.compare(((MemorySegment) pair[0]).get(JAVA_INT, 0), ((MemorySegment) pair[1]).get(JAVA_INT, 0)));
            int[] numbers = new Random(1).ints(1000).toArray();
            MemorySegment sorted = arena.allocateFrom(JAVA_INT, numbers);
            function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS)).invoke(sorted, 1000L, 4L, compare);
            Arrays.sort(numbers);
            System.out.println("sorted: " + Arrays.equals(numbers, sorted.toArray(JAVA_INT)));
        }
    }

    static List<Object> membersOf(StructLayout layout, MemorySegment struct) {
        List<Object> members = new ArrayList<>();
        for (int i = 0; i < layout.memberLayouts().size(); i++) members.add(layout.varHandle(PathElement.groupElement(i)).get(struct, 0L));
        return members;
    }

    static void relay(String name, ValueLayout... members) throws Throwable {
        StructLayout layout = MemoryLayout.structLayout(members);
        MemorySegment struct = ARENA.allocate(layout);
        for (int i = 0; i < members.length; i++) layout.varHandle(PathElement.groupElement(i)).set(struct, 0L, -10 * (i + 1));
        MemorySegment echo = callback(FunctionDescriptor.of(layout, layout), ARENA, given -> {
            System.out.print(name + " " + membersOf(layout, (MemorySegment) given[0]));
            return given[0];
        });
        MemorySegment address = symbols.findOrThrow("relay_" + name).reinterpret(8).get(ADDRESS, 0);
        Object result = LINKER.downcallHandle(address, FunctionDescriptor.of(layout, ADDRESS, layout)).invoke(ARENA, echo, struct);
        System.out.println(" " + membersOf(layout, (MemorySegment) result));
    }

    static void values() throws Throwable {
        relay("ints", JAVA_INT, JAVA_INT);
        relay("floats", JAVA_FLOAT, JAVA_FLOAT);
        relay("longs", JAVA_LONG, JAVA_LONG);
        relay("doubles", JAVA_DOUBLE, JAVA_DOUBLE);
        relay("long_double", JAVA_LONG, JAVA_DOUBLE);
        relay("double_long", JAVA_DOUBLE, JAVA_LONG);
        relay("large", JAVA_LONG, JAVA_DOUBLE, JAVA_LONG);
        System.out.println((byte) function("negate_byte", FunctionDescriptor.of(JAVA_BYTE, JAVA_BYTE)).invoke((byte) 5));

        FunctionDescriptor many = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_BYTE, JAVA_FLOAT, JAVA_SHORT, JAVA_DOUBLE, JAVA_INT,
                JAVA_FLOAT, JAVA_LONG, JAVA_DOUBLE, JAVA_BOOLEAN, JAVA_FLOAT, JAVA_CHAR, JAVA_DOUBLE, JAVA_INT, JAVA_FLOAT,
                JAVA_LONG, JAVA_DOUBLE, JAVA_BYTE, JAVA_FLOAT, JAVA_SHORT, JAVA_DOUBLE);
        MemorySegment print = callback(many, ARENA, given -> {
            System.out.println(Arrays.toString(given));
            return 0.5;
        });
        System.out.println(function("relay_many", many.insertArgumentLayouts(0, ADDRESS)).invoke(print, (byte) -1, 2f, (short) -3,
                4.0, -5, 6f, -7L << 40, 8.0, true, 10f, 'k', 12.0, -13, 14f, 15L << 40, 16.0, (byte) -17, 18f, (short) -19, 20.0));
    }

    static void errnoAndArrays() throws Throwable {
        FunctionDescriptor failing = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
        Linker.Option errno = Linker.Option.captureCallState("errno"), onHeap = Linker.Option.critical(true);
        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        System.out.println(function("fail_with", failing, errno).invoke(state, 33) + " " + state.get(JAVA_INT, 0));
        int[] numbers = {0, 1, 2, 3};
        function("fail_with", failing, errno, onHeap).invoke(MemorySegment.ofArray(numbers), 34);
        MethodHandle doubleAll = function("double_all", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT), onHeap);
        doubleAll.invoke(MemorySegment.ofArray(numbers).asSlice(8), 2);
        doubleAll.invoke(state, 1);
        System.out.println(Arrays.toString(numbers) + " " + state.get(JAVA_INT, 0));
    }

    static void threads(MethodHandle call) throws Throwable {
        List<Thread> callers = Collections.synchronizedList(new ArrayList<>());
        function("call_twice_in_new_thread", FunctionDescriptor.ofVoid(ADDRESS)).invoke(callback(() -> callers.add(Thread.currentThread())));
        Thread first = callers.getFirst();
        System.out.println(callers.size() + " " + (first == callers.getLast()) + " daemon " + first.isDaemon() + " " + first.getState());

        MemorySegment blocking = callback(() -> {
            System.gc();
            Thread.yield();
            java.util.concurrent.locks.LockSupport.parkNanos(1_000_000);
            System.out.println(Thread.currentThread().isVirtual() + " " + Arrays.stream(new Throwable().getStackTrace())
                    .filter(frame -> frame.getClassName().equals("ForeignCalls")).count());
        });
        call.invoke(blocking);
        Thread.ofVirtual().start(() -> {
            try {
                call.invoke(blocking);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }).join();
    }

    public static void main(String[] arguments) throws Throwable {
        symbols = SymbolLookup.libraryLookup(Path.of(arguments[0]), ARENA).or(LINKER.defaultLookup());
        MethodHandle call = function("call", FunctionDescriptor.ofVoid(ADDRESS));
        if (arguments.length > 1) {
            System.out.println("the exit code is 1");
            call.invoke(callback(() -> Objects.requireNonNull(null)));
            System.exit(0);
        }
        cLibrary();
        values();
        errnoAndArrays();
        threads(call);
    }
}

// Checks method selection and subtyping in seeded random hierarchies that span packages, and in very deep ones.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

public class LinkSelection {
    static final MethodTypeDesc CALLER = MethodTypeDesc.of(CD_int, CD_Object);
    static final MethodTypeDesc METHOD = MethodTypeDesc.of(CD_int);
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;

    static class Hierarchy extends ClassLoader {
        final Map<String, byte[]> files = new HashMap<>();

        void add(String name, int flags, String parent, List<String> interfaces, Consumer<ClassBuilder> members) {
            files.put(name, ClassFile.of().build(ClassDesc.of(name), b -> {
                b.withFlags(flags).withSuperclass(ClassDesc.of(parent))
                        .withInterfaceSymbols(interfaces.stream().map(ClassDesc::of).toList());
                if (flags != INTERFACE) {
                    b.withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC,
                            c -> c.aload(0).invokespecial(ClassDesc.of(parent), INIT_NAME, MTD_void).return_());
                }
                members.accept(b);
            }));
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] file = files.get(name);
            if (file == null) throw new ClassNotFoundException(name);
            return defineClass(name, file, 0, file.length);
        }
    }

    static void declare(ClassBuilder b, int flags, int result) {
        if ((flags & ACC_ABSTRACT) != 0) b.withMethod("m", METHOD, flags, m -> { });
        else b.withMethodBody("m", METHOD, flags, c -> c.loadConstant(result).ireturn());
    }

    /** Adds a static method `call`, which invokes m on its argument as an instance of the class itself. */
    static void addCaller(ClassBuilder b, String name, boolean isInterface) {
        ClassDesc self = ClassDesc.of(name);
        b.withMethodBody("call", CALLER, ACC_PUBLIC | ACC_STATIC, (CodeBuilder c) -> {
            c.aload(0).checkcast(self);
            (isInterface ? c.invokeinterface(self, "m", METHOD) : c.invokevirtual(self, "m", METHOD)).ireturn();
        });
    }

    /** Calls m through each type on an instance of each class. An error shows as the start of its name. */
    static String callAll(Hierarchy hierarchy, List<String> types, List<String> classes) throws Exception {
        StringBuilder line = new StringBuilder();
        for (String receiver : classes) {
            Object object = hierarchy.loadClass(receiver).getConstructor().newInstance();
            for (String name : types) {
                Class<?> type = hierarchy.loadClass(name);
                if (!type.isInstance(object)) continue;
                try {
                    line.append(type.getDeclaredMethod("call", Object.class).invoke(null, object)).append(' ');
                } catch (InvocationTargetException e) {
                    line.append(e.getCause().getClass().getSimpleName(), 0, 3).append(' ');
                }
            }
            line.append("| ");
        }
        return line.toString();
    }

    static String overriding(Random random) throws Exception {
        int[] accesses = {0, 0, 0, ACC_PUBLIC, ACC_PROTECTED, ACC_PRIVATE};
        Hierarchy hierarchy = new Hierarchy();
        List<String> classes = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            String name = "p" + random.nextInt(3) + ".C" + i;
            int id = i;
            hierarchy.add(name, ACC_PUBLIC, i == 0 ? "java.lang.Object" : classes.getLast(), List.of(), b -> {
                if (random.nextInt(5) != 0) declare(b, accesses[random.nextInt(accesses.length)], id);
                addCaller(b, name, false);
            });
            classes.add(name);
        }
        return callAll(hierarchy, classes, classes);
    }

    static String defaults(Random random) throws Exception {
        Hierarchy hierarchy = new Hierarchy();
        List<String> types = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            boolean isInterface = i < 4;
            String name = "T" + i;
            int id = i;
            List<String> parents = types.stream().limit(4).filter(t -> random.nextInt(5) < 2).toList();
            hierarchy.add(name, isInterface ? INTERFACE : ACC_PUBLIC, i == 5 ? "T4" : "java.lang.Object", parents, b -> {
                int choice = random.nextInt(isInterface ? 4 : 8);
                if (choice < 2) declare(b, ACC_PUBLIC, id);
                if (choice == 2 && isInterface) declare(b, ACC_PUBLIC | ACC_ABSTRACT, id);
                addCaller(b, name, isInterface);
            });
            types.add(name);
        }
        // Where defaults conflict, which of these two HotSpot throws depends on how the call is made.
        return callAll(hierarchy, types, types.subList(4, 6)).replace("Inc", "Abs");
    }

    static void subtyping() throws Exception {
        Hierarchy hierarchy = new Hierarchy();
        hierarchy.add("I", INTERFACE, "java.lang.Object", List.of(), b -> { });
        hierarchy.add("J", INTERFACE, "java.lang.Object", List.of("I"), b -> { });
        for (int i = 0; i < 30; i++) {
            List<String> interfaces = i == 11 ? List.of("J") : List.of();
            hierarchy.add("D" + i, ACC_PUBLIC, i == 0 ? "java.lang.Object" : "D" + (i - 1), interfaces, b -> { });
        }
        List<Class<?>> elements = new ArrayList<>(List.of(Object.class, Cloneable.class, int.class, long.class));
        for (String name : List.of("I", "J", "D0", "D8", "D9", "D10", "D11", "D12", "D29")) {
            elements.add(hierarchy.loadClass(name));
        }
        List<Class<?>> types = new ArrayList<>();
        for (Class<?> type : elements) {
            for (int dimensions = 0; dimensions < 15; dimensions++, type = type.arrayType()) {
                if (dimensions < 3 || dimensions > 10) types.add(type);
            }
        }
        for (Class<?> type : types) {
            StringBuilder row = new StringBuilder();
            for (Class<?> other : types) row.append(other.isAssignableFrom(type) ? '1' : '.');
            System.out.println(row + " " + type.getName());
        }
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(5);
        int rounds = args.length == 0 ? 60 : Integer.parseInt(args[0]);
        for (int i = 0; i < rounds; i++) System.out.println("overriding " + i + ": " + overriding(random));
        for (int i = 0; i < rounds; i++) System.out.println("defaults " + i + ": " + defaults(random));
        subtyping();
    }
}

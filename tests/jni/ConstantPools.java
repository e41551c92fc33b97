// Checks the natives behind the class library's view of a constant pool, by asking every question at every index.
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import jdk.internal.access.SharedSecrets;
import jdk.internal.reflect.ConstantPool;

public class ConstantPools {
    static class Unloaded {
        static int count;
        static void touch() { }
    }

    static class Subject {
        static Object use(Runnable action) {
            action.run();
            Unloaded.touch();
            return new Object[] {Unloaded.count, 1 << 20, 1L << 40, 0.3f, 0.7, "text"};
        }
    }

    public static void main(String[] args) {
        ConstantPool pool = SharedSecrets.getJavaLangAccess().getConstantPool(Subject.class);
        System.out.println("size: " + pool.getSize());
        for (int index = 1; index < pool.getSize(); index++) {
            if (pool.getTagAt(index) == ConstantPool.Tag.CLASS && pool.getUTF8At(index + 1).endsWith("$Unloaded")) {
                System.out.println("before loading: " + pool.getClassAtIfLoaded(index));
            }
        }
        List<IntFunction<Object>> questions = List.of(pool::getTagAt, pool::getIntAt, pool::getLongAt, pool::getFloatAt,
                pool::getDoubleAt, pool::getUTF8At, pool::getStringAt, pool::getClassAt, pool::getClassAtIfLoaded,
                pool::getMethodAt, pool::getMethodAtIfLoaded, pool::getFieldAt, pool::getFieldAtIfLoaded,
                pool::getClassRefIndexAt, pool::getNameAndTypeRefIndexAt, pool::getMemberRefInfoAt,
                pool::getNameAndTypeRefInfoAt);
        for (int index = -1; index <= pool.getSize(); index++) {
            Object[] answers = new Object[questions.size()];
            for (int i = 0; i < answers.length; i++) {
                try {
                    answers[i] = questions.get(i).apply(index);
                } catch (IllegalArgumentException e) {
                    answers[i] = e.getMessage().contains("bounds") ? "!" : "-";
                }
            }
            System.out.println(index + ": " + Arrays.deepToString(answers));
        }
    }
}

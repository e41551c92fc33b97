import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.util.function.Consumer;

/** Methods that end with more or fewer monitors than they began with. Each takes a monitor and a flag. */
public class ThreadUnbalancedMonitors {
    static void attempt(String name, int flags, Consumer<CodeBuilder> code) throws Exception {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Probe"), type -> type.withMethodBody(
                "run", MethodTypeDesc.of(CD_Object, CD_Object, CD_boolean), ACC_PUBLIC | ACC_STATIC | flags, code));
        var run = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass()
                .getMethod("run", Object.class, boolean.class);
        Object monitor = "monitor";
        for (boolean flag : new boolean[] {false, true}) {
            Object outcome;
            synchronized (monitor) {
                try {
                    outcome = run.invoke(null, monitor, flag);
                } catch (InvocationTargetException e) {
                    outcome = e.getCause().getClass();
                }
                outcome += ", held inside " + Thread.holdsLock(monitor);
            }
            System.out.println(name + " " + flag + ": " + outcome + ", held after " + Thread.holdsLock(monitor));
        }
    }

    static CodeBuilder enter(CodeBuilder c) {
        return c.aload(0).monitorenter();
    }

    static CodeBuilder exit(CodeBuilder c) {
        return c.aload(0).monitorexit();
    }

    public static void main(String[] arguments) throws Exception {
        attempt("returns holding it", 0, c -> enter(c).aload(0).areturn());
        attempt("synchronized, returns holding it", ACC_SYNCHRONIZED, c -> enter(c).aload(0).areturn());
        attempt("throws holding it", 0, c -> enter(c).aconst_null().athrow());
        attempt("synchronized, throws holding it", ACC_SYNCHRONIZED, c -> enter(c).aconst_null().athrow());
        attempt("releases its caller's", 0, c -> exit(c).aload(0).areturn());
        attempt("releases on one path", 0,
                c -> enter(c).iload(1).ifThen(ThreadUnbalancedMonitors::exit).aload(0).areturn());
        attempt("balanced by its flag", 0, c -> c.iload(1).ifThen(ThreadUnbalancedMonitors::enter)
                .iload(1).ifThen(ThreadUnbalancedMonitors::exit).aload(0).areturn());
    }
}

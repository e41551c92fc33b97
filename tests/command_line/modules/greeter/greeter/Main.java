// Prints what the module options made of the boot layer.
package greeter;

import java.util.logging.Level;

public class Main {
    public static void main(String[] args) {
        Module own = Main.class.getModule();
        Module base = Object.class.getModule();
        System.out.println(own + " reads " + Level.class.getModule() + ": " + own.canRead(Level.class.getModule()));
        System.out.println("java.sql: " + ModuleLayer.boot().findModule("java.sql").isPresent());
        System.out.println("java.lang open: " + base.isOpen("java.lang", own));
        System.out.println("jdk.internal.misc exported: " + base.isExported("jdk.internal.misc", own));
    }
}

// What a program can see of the boot layer and of the JDK's class loaders, which may come from the start-up image.
import java.lang.module.ModuleDescriptor;
import java.lang.module.ResolvedModule;
import java.nio.file.spi.FileSystemProvider;
import java.util.*;
import java.util.spi.ToolProvider;

public class LinkBootLayer {
    static String sorted(Collection<?> items) {
        return items.stream().map(Object::toString).sorted().toList().toString();
    }

    public static void main(String[] args) throws Exception {
        ModuleLayer layer = ModuleLayer.boot();
        List<Module> modules = layer.modules().stream().sorted(Comparator.comparing(Module::getName)).toList();
        for (Module module : modules) {
            ModuleDescriptor descriptor = module.getDescriptor();
            ResolvedModule resolved = layer.configuration().findModule(module.getName()).orElseThrow();
            List<String> exports = new ArrayList<>();
            for (String name : module.getPackages()) {
                exports.add(name + module.isExported(name) + modules.stream().filter(m -> module.isExported(name, m)).count());
            }
            System.out.println(descriptor.toNameAndVersion() + " " + resolved.reference().location() + " "
                    + (module.getClassLoader() == null ? "boot" : module.getClassLoader().getName()) + " "
                    + modules.stream().filter(module::canRead).count() + " " + sorted(exports).hashCode() + " "
                    + module.isNativeAccessEnabled() + " " + sorted(descriptor.provides()).hashCode());
        }

        var requires = layer.findModule("java.sql").orElseThrow().getDescriptor().requires();
        System.out.println(requires.stream().filter(r -> r.modifiers().contains(ModuleDescriptor.Requires.Modifier.TRANSITIVE)).count());
        System.out.println(Object.class.getModule().getName() == "java.base");
        System.out.println(layer.parents().get(0) == ModuleLayer.empty());
        System.out.println(layer.configuration().parents().get(0) == java.lang.module.Configuration.empty());
        System.out.println(Object.class.getModule().getDescriptor().requires() == Set.<ModuleDescriptor.Requires>of());

        ClassLoader application = ClassLoader.getSystemClassLoader();
        System.out.println(application.getParent() == ClassLoader.getPlatformClassLoader());
        System.out.println(application.getUnnamedModule() == LinkBootLayer.class.getModule());
        System.out.println(sorted(Arrays.asList(application.getDefinedPackages())));
        System.out.println(sorted(FileSystemProvider.installedProviders().stream().map(FileSystemProvider::getScheme).toList()));
        System.out.println(ToolProvider.findFirst("jar").orElseThrow().getClass().getModule());
        System.out.println(java.sql.Date.valueOf("2025-01-02").getClass().getResource("Date.class"));
    }
}

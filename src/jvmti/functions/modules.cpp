// Modules, and where loaders look for classes.
#include "base/options.h"
#include "classlib/reflection/objects.h"
#include "classlib/service/about_vm.h"
#include "jvmti/call.h"
#include "jvmti/functions/classes.h"
#include "vm/classes/loading/boot_path.h"
#include "vm/classes/module.h"
#include "vm/classes/resolution.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"

namespace godwit::jvmti {
namespace {

using vm::Handle;

constexpr std::string_view kModules = "jdk/internal/module/Modules";
constexpr std::string_view kPackageToModule = "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V";
constinit vm::KnownMethod add_reads{kModules, "addReads", "(Ljava/lang/Module;Ljava/lang/Module;)V"};
constinit vm::KnownMethod add_exports{kModules, "addExports", kPackageToModule};
constinit vm::KnownMethod add_opens{kModules, "addOpens", kPackageToModule};
constinit vm::KnownMethod add_uses{kModules, "addUses", "(Ljava/lang/Module;Ljava/lang/Class;)V"};
constinit vm::KnownMethod add_provides{kModules, "addProvides",
                                       "(Ljava/lang/Module;Ljava/lang/Class;Ljava/lang/Class;)V"};
constinit vm::KnownMethod system_loader{"java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;"};
constinit vm::KnownClass module_class{"java/lang/Module"};

/// To the functions of modules, unlike the others, a null reference is a null pointer.
template <vm::KnownClass& kClass, jvmtiError kError>
struct Required : Handle {
  explicit Required(jobject reference) {
    require(reference != nullptr, JVMTI_ERROR_NULL_POINTER);
    Handle::operator=(instance_of(reference, kClass.get(), kError));
  }
};
using JavaModule = Required<module_class, JVMTI_ERROR_INVALID_MODULE>;
using JavaClass = Required<vm::known::class_class, JVMTI_ERROR_INVALID_CLASS>;

void get_all(Call& call, jint& count, jobject*& result) {
  std::vector modules{Handle(vm::Module::java_base().object())};  // It is older than its loader's list.
  vm::for_each_loader([&](vm::Loader& loader) {
    loader.for_each_module([&](vm::Module& module) {
      if (vm::Object* object = module.object()) modules.emplace_back(object);
    });
  });
  call.give_all(modules, count, result);
}

void get_named(Call& call, Handle loader, std::string_view package_name, jobject& result) {
  const vm::Package* package = loader_from(loader).find_package(package_name);
  const vm::Module* module = package == nullptr ? nullptr : package->module.load();
  call.give(result, module != nullptr && module->is_named() ? module->object() : nullptr);
}

void can_modify(Call&, JavaModule /*module*/, jboolean& result) { result = JNI_TRUE; }

void read_module(Call&, JavaModule module, JavaModule other) { add_reads.call(Handle(module), Handle(other)); }

template <vm::KnownMethod& kMethod>
void open_package(Call&, JavaModule module, std::string_view package, JavaModule reader) {
  try {
    kMethod.call(Handle(module), classlib::make_text(package), Handle(reader));
  } catch (const vm::JavaException&) {
    fail(vm::is_error(vm::take_thrown().get(), vm::errors::kIllegalArgument) ? JVMTI_ERROR_ILLEGAL_ARGUMENT
                                                                             : JVMTI_ERROR_INTERNAL);
  }
}

void use_service(Call&, JavaModule module, JavaClass service) { add_uses.call(Handle(module), Handle(service)); }

void provide_service(Call&, JavaModule module, JavaClass service, JavaClass provider) {
  add_provides.call(Handle(module), Handle(service), Handle(provider));
}

void append_path(std::string& paths, std::string_view path) { paths += (paths.empty() ? "" : ":") + std::string(path); }

void append_to_property(std::string_view name, std::string_view path) {
  std::string paths = classlib::launch_property(name);
  append_path(paths, path);
  chosen_options.properties.emplace_back(name, paths);
}

void add_to_boot_search(Call&, std::string_view path) {
  if (vm_phase != Phase::kOnLoad) return require(vm::append_boot_jar(path), JVMTI_ERROR_ILLEGAL_ARGUMENT);
  append_path(chosen_options.boot_class_path_append, path);
  append_to_property("jdk.boot.class.path.append", path);
}

void add_to_system_search(Call&, std::string_view path) {
  if (vm_phase == Phase::kOnLoad) return append_to_property("java.class.path", path);
  require(vm::is_jar(path), JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const Handle loader(system_loader.call<vm::Object*>());
  vm::Method* append =
      vm::find_method(vm::Class::of(loader.get()), "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V");
  require(append != nullptr, JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED);
  const Handle text = classlib::make_text(path);
  vm::call_java(*append, std::array{vm::to_word(loader), vm::to_word(text)});
}

}  // namespace

void add_module_functions(FunctionTable& table) {
  bind<get_all>(table.GetAllModules);
  bind<get_named>(table.GetNamedModule);
  bind<can_modify>(table.IsModifiableModule);
  bind<read_module>(table.AddModuleReads);
  bind<open_package<add_exports>>(table.AddModuleExports);
  bind<open_package<add_opens>>(table.AddModuleOpens);
  bind<use_service>(table.AddModuleUses);
  bind<provide_service>(table.AddModuleProvides);
  bind<add_to_boot_search, When::kOnLoadOrLive>(table.AddToBootstrapClassLoaderSearch);
  bind<add_to_system_search, When::kOnLoadOrLive>(table.AddToSystemClassLoaderSearch);
}

}  // namespace godwit::jvmti

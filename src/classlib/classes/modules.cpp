// The JVM_* functions with which the module system tells the VM of modules, and asks about the boot loader's packages.
#include "base/text/format.h"
#include "classlib/jni/entry.h"
#include "classlib/reflection/objects.h"
#include "vm/classes/module.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

using vm::Loader;
using vm::Module;
using vm::Object;
using vm::Package;

std::string text_or_empty(jstring string) { return string == nullptr ? "" : vm::utf8_of(object_of(string)); }

Module& module_of(jobject module) { return Module::of(vm::require_non_null(object_of(module))); }

/// Runs `add` with the module and its package, unless the module exports everything anyway.
void add_export(jobject from, jstring java_package, FunctionRef<void(Module&, const Package&)> add) {
  enter_vm([&] {
    Module& module = module_of(from);
    if (!module.is_named() || module.is_open) return;
    const std::string name = internal_name_of(object_of(java_package));
    const Package* package = module.loader->find_package(name);
    if (package == nullptr || package->module != &module) {
      vm::throw_new(vm::errors::kIllegalArgument, format("Package {} not found in from_module {}", name, module.name));
    }
    add(module, *package);
  });
}

}  // namespace

GW_EXPORT void JVM_DefineModule(JNIEnv*, jobject module, jboolean is_open, jstring version, jstring location,
                                jobjectArray java_packages) {
  enter_vm([&] {
    std::vector<std::string> packages;
    if (java_packages != nullptr) {
      for (gc::Slot& name : handle_of(java_packages).array()->elements<gc::Slot>()) {
        packages.push_back(internal_name_of(name.load()));
      }
    }
    vm::define_module({.object = vm::require_non_null(object_of(module)),
                       .is_open = is_open != JNI_FALSE,
                       .version = text_or_empty(version),
                       .location = text_or_empty(location),
                       .packages = std::vector<std::string_view>(packages.begin(), packages.end())});
  });
}

GW_EXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv*, jobject module) {
  enter_vm([&] { Loader::boot().unnamed_module().bind(vm::require_non_null(object_of(module))); });
}

GW_EXPORT void JVM_AddReadsModule(JNIEnv*, jobject from, jobject source) {
  enter_vm([&] { module_of(from).add_read(source == nullptr ? nullptr : &module_of(source)); });
}

GW_EXPORT void JVM_AddModuleExports(JNIEnv*, jobject from, jstring package_name, jobject to) {
  add_export(from, package_name, [&](Module& module, const Package& package) {
    if (&module_of(to) != &module) module.export_to(package, &module_of(to));
  });
}

GW_EXPORT void JVM_AddModuleExportsToAll(JNIEnv*, jobject from, jstring package_name) {
  add_export(from, package_name, [](Module& module, const Package& package) { module.export_to_all(package); });
}

GW_EXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv*, jobject from, jstring package_name) {
  add_export(from, package_name, [](Module& module, const Package& package) { module.export_to(package, nullptr); });
}

/// Where the boot loader found the package, or null if it has loaded no class of it.
GW_EXPORT jstring JVM_GetSystemPackage(JNIEnv*, jstring name) {
  return enter_vm([&]() -> Object* {
    const Package* package = Loader::boot().find_package(internal_name_of(object_of(name)));
    if (package == nullptr || package->boot_source == nullptr) return nullptr;
    const Module& module = *package->module;
    return vm::make_string(module.is_named() ? std::string_view(module.location) : package->boot_source.load());
  });
}

GW_EXPORT jobjectArray JVM_GetSystemPackages(JNIEnv*) {
  return enter_vm([] {
    std::vector<Package*> packages = Loader::boot().packages();
    std::erase_if(packages, [](const Package* package) { return package->boot_source == nullptr; });
    return map_to_array(vm::known::string_class, packages,
                        [](const Package* each) { return vm::make_string(each->name); });
  });
}

}  // namespace godwit::classlib

#include "vm/code/builtins.h"

#include <vector>

#include "base/hash_map.h"
#include "vm/classes/loader.h"

namespace godwit::vm {
namespace {

struct Builtin {
  std::string_view name;
  std::string_view descriptor;
  NativeBody body;
};

/// Never destroyed: daemon threads go on calling methods while the process exits.
auto& builtins_by_class = *new HashMap<std::string_view, std::vector<Builtin>>;
NativeBody registered_jni_caller = nullptr;

}  // namespace

void register_builtin(std::string_view class_name, std::string_view name, std::string_view descriptor,
                      NativeBody body) {
  builtins_by_class[class_name].push_back({name, descriptor, body});
}

void register_jni_caller(NativeBody body) { registered_jni_caller = body; }

NativeBody jni_caller() { return registered_jni_caller; }

NativeBody find_builtin(const Method& method) {
  if (!method.holder->loader->is_boot()) return nullptr;
  const auto found = builtins_by_class.find(method.holder->name);
  if (found == builtins_by_class.end()) return nullptr;
  for (const Builtin& builtin : found->second) {
    if (builtin.name == method.name() && (builtin.descriptor.empty() || builtin.descriptor == method.descriptor())) {
      return builtin.body;
    }
  }
  return nullptr;
}

}  // namespace godwit::vm

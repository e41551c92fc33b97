// The tables of builtins and of routines.
#include "vm/code/builtins.h"

#include <vector>

#include "base/hash_map.h"
#include "vm/classes/loader.h"
#include "vm/code/routines.h"

namespace godwit::vm {
namespace {

/// Something for each of a few methods of the boot loader's classes.
template <typename Value>
class MethodTable {
 public:
  void add(std::string_view class_name, std::string_view name, std::string_view descriptor, const Value& value) {
    by_class_[class_name].push_back({name, descriptor, value});
  }

  const Value* find(const Method& method) const {
    if (!method.holder->loader->is_boot()) return nullptr;
    const auto found = by_class_.find(method.holder->name);
    if (found == by_class_.end()) return nullptr;
    for (const Row& row : found->second) {
      if (row.name == method.name() && (row.descriptor.empty() || row.descriptor == method.descriptor()))
        return &row.value;
    }
    return nullptr;
  }

 private:
  struct Row {
    std::string_view name;
    std::string_view descriptor;
    Value value;
  };

  HashMap<std::string_view, std::vector<Row>> by_class_;
};

MethodTable<NativeBody> builtins;
MethodTable<Routine> routines;
NativeBody (*choose_jni_caller)(const Method&) = nullptr;
std::atomic<NativeBody> jni_wrapper = nullptr;

}  // namespace

void register_builtin(std::string_view class_name, std::string_view name, std::string_view descriptor,
                      NativeBody body) {
  builtins.add(class_name, name, descriptor, body);
}

void register_routine(std::string_view class_name, std::string_view name, std::string_view descriptor,
                      const Routine& routine) {
  routines.add(class_name, name, descriptor, routine);
}

void register_jni_callers(NativeBody (*choose)(const Method&)) { choose_jni_caller = choose; }

NativeBody jni_caller(const Method& method) { return choose_jni_caller(method); }

void wrap_jni_callers(NativeBody wrapper) { jni_wrapper = wrapper; }

NativeBody jni_body(const Method& method) { return jni_wrapper != nullptr ? jni_wrapper.load() : jni_caller(method); }

NativeBody find_builtin(const Method& method) {
  const NativeBody* body = builtins.find(method);
  return body != nullptr ? *body : nullptr;
}

const Routine* find_routine(const Method& method) { return routines.find(method); }

}  // namespace godwit::vm

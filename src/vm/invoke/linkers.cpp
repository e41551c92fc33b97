// invokeBasic and the linkTo methods exist once for each erased descriptor. This makes and keeps those instances.
#include <memory>
#include <vector>

#include "base/hash_map.h"
#include "base/mutex.h"
#include "vm/classes/loader.h"
#include "vm/classfile/descriptor.h"
#include "vm/code/entry_points.h"
#include "vm/invoke/linkage.h"

namespace godwit::vm {
namespace {

void append_erased(std::string& text, std::string_view descriptor) {
  const Type type = promoted(type_of(descriptor.front()));
  if (type == Type::kRef) {
    text += "Ljava/lang/Object;";
  } else {
    text += letter_of(type);
  }
}

std::string erased(std::string_view descriptor) {
  std::string text = "(";
  const std::string_view result =
      for_each_parameter(descriptor, [&](std::string_view parameter) { append_erased(text, parameter); });
  text += ')';
  append_erased(text, result);
  return text;
}

class Linker : Pinned {
 public:
  Linker(const Method& declared, std::string descriptor) : descriptor_(std::move(descriptor)) {
    if (declared.is(Access::kStatic)) {
      info_.access.set(Access::kStatic);
    } else {
      arguments_.push_back(Type::kRef);
    }
    const std::string_view result = for_each_parameter(
        descriptor_, [&](std::string_view parameter) { arguments_.push_back(type_of(parameter.front())); });
    for (const Access flag : {Access::kNative, Access::kFinal, Access::kSynthetic}) info_.access.set(flag);
    // Like a lambda form, it only relays a call, so a caller-sensitive target must look past it.
    for (const Hint hint : {Hint::kHidden, Hint::kForceInline, Hint::kLambdaFormCompiled}) info_.hints.set(hint);
    info_.name = declared.name();
    info_.descriptor = descriptor_;
    info_.reflection = declared.info->reflection;
    info_.arguments = arguments_;
    info_.result = type_of(result.front());

    method_.entry = entry_points().first_call;
    method_.holder = declared.holder;
    method_.info = &info_;
    method_.dispatch = Dispatch::kDirect;
  }

  Method& method() { return method_; }

 private:
  std::string descriptor_;
  std::vector<Type> arguments_;
  MethodInfo info_{};
  Method method_{};
};

class LinkerTable : Pinned {
 public:
  Method& instance(const Method& declared, std::string descriptor) {
    const Locked locked(lock_);
    std::unique_ptr<Linker>& linker = linkers_[std::string(declared.name()) + descriptor];
    if (linker == nullptr) linker = std::make_unique<Linker>(declared, std::move(descriptor));
    return linker->method();
  }

 private:
  Mutex lock_{LockRank::kLeaf};
  HashMap<std::string, std::unique_ptr<Linker>> linkers_ GW_GUARDED_BY(lock_);
};

}  // namespace

bool is_linker(const Method& method) {
  return method.is(Access::kNative) && method.holder->name == "java/lang/invoke/MethodHandle" &&
         method.holder->loader->is_boot() && (method.name() == "invokeBasic" || method.name().starts_with("linkTo"));
}

Method& linker_instance(Method& declared, std::string_view descriptor) {
  static LinkerTable table;
  return table.instance(declared, erased(descriptor));
}

}  // namespace godwit::vm

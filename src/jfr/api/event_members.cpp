// Changes the class files of events as they are loaded.
#include <algorithm>

#include "jfr/api/event_classes.h"
#include "vm/classes/loader.h"
#include "vm/events.h"

namespace godwit::jfr {
namespace {

using vm::Access;

constexpr std::string_view kBase = "jdk/internal/event/Event";
constexpr std::string_view kPublicBase = "jdk/jfr/Event";
constexpr std::string_view kMethodNames[] = {"begin", "end", "commit", "isEnabled", "shouldCommit"};

const vm::Class* find_base(const vm::Class* type) {
  while (type != nullptr && !(type->name == kBase && type->loader->is_boot())) type = type->super;
  return type;
}

template <typename T>
std::span<const T> extended(Arena& arena, std::span<const T> members, const std::vector<T>& more) {
  std::vector<T> all(members.begin(), members.end());
  all.insert(all.end(), more.begin(), more.end());
  return arena.copy(all);
}

void add_fields(vm::ClassFile& file, Arena& arena) {
  static constexpr vm::ReflectionInfo kNoAttributes{};
  vm::Flags<Access> access;
  for (const Access flag : {Access::kPrivate, Access::kTransient, Access::kSynthetic}) access.set(flag);
  const auto field = [&](std::string_view name, std::string_view descriptor) {
    vm::FieldInfo info{};
    info.name = name;
    info.descriptor = descriptor;
    info.access = access;
    info.reflection = &kNoAttributes;
    return info;
  };
  file.fields =
      extended(arena, file.fields, {field("startTime", "J"), field("duration", "J"), field("throttleVerdict", "I")});
}

void let_methods_be_overridden(vm::ClassFile& file, Arena& arena) {
  const std::span<vm::MethodInfo> methods = arena.copy(file.methods);
  for (vm::MethodInfo& method : methods) {
    // EventFactory's classes have their own `set`.
    if (std::ranges::contains(kMethodNames, method.name) || method.name == "set")
      method.access.bits &= ~static_cast<unsigned>(Access::kFinal);
  }
  file.methods = methods;
}

/// Copies of the base class's, whose bytecode uses no constant.
void add_methods(vm::ClassFile& file, Arena& arena, const vm::Class& base) {
  std::vector<vm::MethodInfo> added;
  for (vm::MethodInfo method : base.file->methods) {
    const auto is_same = [&](const vm::MethodInfo& own) {
      return own.name == method.name && own.descriptor == method.descriptor;
    };
    if (!std::ranges::contains(kMethodNames, method.name) || std::ranges::any_of(file.methods, is_same)) continue;
    auto* code = arena.make<vm::Code>(*method.code);
    code->lines = {};
    code->local_variables = {};
    method.code = code;
    method.access.set(Access::kSynthetic);
    added.push_back(method);
  }
  file.methods = extended(arena, file.methods, added);
}

}  // namespace

void add_event_members(const vm::ClassParsed& parsed) {
  const std::string_view boot_name = parsed.loader->is_boot() ? parsed.file->name() : "";
  const vm::Class* base = find_base(parsed.super);
  if (base == nullptr && boot_name != kBase) return;
  vm::ClassFile& file = *parsed.arena.make<vm::ClassFile>(*parsed.file);
  parsed.file = &file;
  if (base == nullptr) {
    add_fields(file, parsed.arena);
  } else if (boot_name == kPublicBase) {
    let_methods_be_overridden(file, parsed.arena);
  } else if (!file.access.has(Access::kAbstract)) {
    add_methods(file, parsed.arena, *base);
  }
}

bool is_concrete_event_class(const vm::Class& type) {
  return !type.is(Access::kAbstract) && find_base(type.super) != nullptr;
}

}  // namespace godwit::jfr

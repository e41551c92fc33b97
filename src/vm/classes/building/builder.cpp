#include "vm/classes/building/builder.h"

#include "vm/classes/building/class_space.h"
#include "vm/classfile/legality.h"
#include "vm/code/compiled/dependencies.h"
#include "vm/code/entry_points.h"

namespace godwit::vm {
namespace {

/// A nested class's modifiers, as its source had them, are in its own InnerClasses entry.
std::uint16_t source_modifiers(const ClassFile& file) {
  Flags<Access> access = file.access;
  for (const InnerClass& entry : file.inner_classes) {
    if (file.pool.text_of(entry.inner) == file.name()) {
      access = entry.access;
      break;
    }
  }
  return access.bits & ~mask_of(Access::kSuper);
}

bool has_finalizer(const Class& type) {
  static const MemberKey key = MemberKey::of_method("finalize", "()V");
  const Method* method = type.method_index.find(key);
  if (method == nullptr || method->is(Access::kStatic)) return type.super != nullptr && type.super->has_finalizer;
  const Code* code = method->info->code;
  return code == nullptr || code->bytecode.size() > 1 || static_cast<Bytecode>(code->bytecode[0]) != Bytecode::kReturn;
}

}  // namespace

void fill_display(Class& type, const Class* parent, bool wants_place) {
  if (parent != nullptr) type.display = parent->display;
  const std::uint32_t depth = parent == nullptr ? 0 : parent->display_index + 1;
  if (!wants_place || depth >= Class::kDisplaySize) return;
  type.display_index = depth;
  type.display[depth] = address_of(&type);
}

Class& build_class(const ClassPlan& plan) {
  const ClassFile& file = plan.file;
  const std::span<Method> methods = plan.arena.make_array<Method>(file.methods.size());
  std::vector<MemberKey> keys;
  keys.reserve(methods.size());
  for (std::size_t i = 0; i < methods.size(); ++i) {
    methods[i].info = &file.methods[i];
    methods[i].dispatch = Dispatch::kDirect;
    methods[i].entry.store(entry_points().first_call, std::memory_order_relaxed);
    keys.push_back(MemberKey::of_method(methods[i].name(), methods[i].descriptor()));
  }
  VtablePlan vtable;
  if (file.access.has(Access::kInterface)) {
    number_interface_methods(methods);
  } else {
    vtable = plan_vtable(plan, methods, keys);
  }
  if (!vtable.overridden.empty()) note_overridden(vtable.overridden);

  Class& type = allocate_class(vtable.entries, plan.is_mortal);
  type.name = plan.name;
  type.file = &file;
  type.access = file.access;
  type.modifiers = source_modifiers(file);
  type.loader = plan.package.loader;
  type.package = &plan.package;
  type.super = plan.super;
  type.direct_interfaces = plan.interfaces;
  type.methods = methods;
  for (Method& method : methods) method.holder = &type;
  type.method_index = {methods, plan.arena, [&](std::size_t position) { return keys[position]; }};
  type.has_finalizer = has_finalizer(type);
  type.itable = make_itable(type, plan.arena);
  type.resolved_constants = plan.arena.make_array<std::atomic<Word>>(file.pool.entries.size()).data();
  fill_display(type, plan.super, !type.is_interface());
  lay_out_fields(type, plan.arena);
  return type;
}

}  // namespace godwit::vm

// Makes Class structures: members, field layout, dispatch tables and the display.
#pragma once

#include <span>
#include <vector>

#include "base/arena.h"
#include "vm/classes/loader.h"

namespace godwit::vm {

struct ClassPlan {
  std::string_view name;
  const ClassFile& file;
  Package& package;
  Arena& arena;
  bool is_mortal;
  Class* super = nullptr;
  std::span<Class*> interfaces{};
};

/// The class has no mirror yet, and nobody else can see it. A safepoint; throws if it overrides a final method.
Class& build_class(const ClassPlan& plan);

/// Without their mirrors.
void create_primitive_classes();

// The steps of building.

/// Copies the parent's display, and adds the class itself if `wants_place` and there is room.
void fill_display(Class& type, const Class* parent, bool wants_place);

/// Makes the fields, gives each its place and fills in the shape.
void lay_out_fields(Class& type, Arena& arena);

struct VtablePlan {
  std::vector<Method*> entries;
  std::vector<Method*> overridden;
};

/// Gives each of a class's methods its dispatch. `keys` are the methods' own.
VtablePlan plan_vtable(const ClassPlan& plan, std::span<Method> methods, std::span<const MemberKey> keys);
/// The same for an interface.
void number_interface_methods(std::span<Method> methods);

ItableEntry* make_itable(const Class& type, Arena& arena);

}  // namespace godwit::vm

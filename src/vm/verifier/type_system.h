// The types that one class's code can name, and the relations between them.
//
// A class is known by its name alone until a question cannot be answered without loading it. Programs depend on that:
// many mention classes that are absent, in code that never runs. So any function here that relates two types may reach
// a safepoint and throw JavaException.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/arena.h"
#include "base/hash_map.h"
#include "vm/classes/class.h"
#include "vm/verifier/slot_type.h"

namespace godwit::vm::verifier {

struct Signature {
  std::span<const SlotType> parameters;
  SlotType result;  // Or a field's type.
  int parameter_slots = 0;
};

class TypeSystem : Pinned {
 public:
  TypeSystem(Class& current, const ClassFile& file);

  /// In old classes HotSpot lets an array of primitives pass for any interface. A call still checks.
  bool is_lenient = false;

  Class& current_class() const { return current_; }
  const ClassFile& file() const { return file_; }
  const ConstantPool& pool() const { return file_.pool; }
  SlotType current() const { return current_type_; }

  /// A class, not an array.
  SlotType named(std::string_view name);
  SlotType of_descriptor(std::string_view descriptor);
  SlotType of_class_constant(PoolIndex index);
  Signature signature_of(std::string_view descriptor);
  /// Of a field or method reference, a dynamic constant or a call site.
  const Signature& signature_at(PoolIndex index);

  /// Any object counts as an instance of any interface: the instructions that care check when they run.
  bool is_assignable(SlotType from, SlotType to) { return from == to || to == kTop || is_subtype(from, to); }
  /// The most exact type to which both can be assigned.
  SlotType merge(SlotType first, SlotType second);

  bool is_direct_superclass(SlotType type);
  bool is_direct_superinterface(SlotType type);
  /// The rule that a protected member of a superclass in another package is used only on instances of the current
  /// class (JVMS 4.10.1.8).
  bool passes_protected_check(PoolIndex member, SlotType receiver);

  std::string describe(SlotType type) const;

 private:
  struct Entry {
    std::string_view name;
    Class* loaded;
  };

  bool is_subtype(SlotType from, SlotType to);
  SlotType common_superclass(ClassId first, ClassId second);
  bool is_protected_elsewhere(PoolIndex member);
  /// For a class that its name, given to the current loader, might not lead to.
  SlotType exactly(Class& type);
  Class& load(ClassId id);

  Class& current_;
  const ClassFile& file_;
  Arena arena_;
  std::vector<Entry> classes_;
  HashMap<std::string_view, ClassId> ids_by_name_;
  HashMap<const Class*, ClassId, PointerHash> ids_by_class_;
  // By constant pool index.
  std::vector<SlotType> class_constants_;
  std::vector<const Signature*> signatures_;
  SlotType current_type_;
};

}  // namespace godwit::vm::verifier

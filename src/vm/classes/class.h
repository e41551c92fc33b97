// A loaded class, interface, array class or primitive type.
//
// An object's header holds its Class's address, so classes are allocated below 2 GiB, each with its vtable right behind
// it. Everything but the state and the caches is complete before anyone else can see the class.
#pragma once

#include <array>
#include <atomic>
#include <span>
#include <string>

#include "gc/slot.h"
#include "vm/classes/member.h"
#include "vm/classes/member_index.h"
#include "vm/objects/handle.h"

namespace godwit::vm {

class Loader;
class Thread;
struct Belongings;
struct Package;

enum class ClassState : std::uint8_t { kLoaded, kLinked, kInitializing, kInitialized, kFailed };

struct ItableEntry {
  Class* interface;
  /// By `dispatch_index`. An entry is null until `select_method` has found a target for it that can be called.
  std::atomic<Method*>* methods;
};

class Class : public gc::Shape {
 public:
  static constexpr std::uint32_t kDisplaySize = 12;
  static constexpr std::uint32_t kNotInDisplay = kDisplaySize;

  // Read by generated code.

  /// The addresses of this class's ancestors by depth, itself included, and zero after them: S is a subtype of a T that
  /// has a place here exactly if S.display[T.display_index] is T. An array's parent for this purpose is the array of
  /// its element's parent, so String[] descends from Object[] and that from Object. The last entry is always zero.
  std::array<std::uint32_t, kDisplaySize + 1> display{};
  /// kNotInDisplay for interfaces, arrays of interfaces and classes that are too deep.
  std::uint32_t display_index = kNotInDisplay;
  /// Every interface that this class implements or extends, however indirectly, then an entry with a null interface.
  ItableEntry* itable = nullptr;
  Class* component = nullptr;
  gc::Slot* mirror_slot = nullptr;
  std::atomic<ClassState> state = ClassState::kLoaded;
  Flags<Access> access;

  /// "java/lang/String", "[I" or "int". A hidden class's ends in "+0x...", where Class.getName has a slash.
  std::string_view name;
  /// Null for arrays and primitives.
  const ClassFile* file = nullptr;
  /// Null for Object and primitives. For interfaces and arrays it is Object.
  Class* super = nullptr;
  std::span<Class*> direct_interfaces;
  std::span<Field> fields;    // Declared ones, in the file's order.
  std::span<Method> methods;  // Likewise.
  std::uint32_t vtable_length = 0;
  Loader* loader = nullptr;
  /// For an array, its element's. Null for primitives and their arrays.
  Package* package = nullptr;
  /// kRef unless this is a primitive type.
  Type type = Type::kRef;
  bool is_hidden = false;
  /// Whether it overrides `finalize` with a body that does something.
  bool has_finalizer = false;
  /// Whether its constructors may call Object's for an object with a finalizer. See objects/finalizers.h.
  std::atomic<bool> constructs_finalizable = false;
  /// As Class.getModifiers gives them.
  std::uint16_t modifiers = 0;

  /// What a retransformation starts from: the file as it was before agents that can retransform changed it.
  Bytes retransformable_bytes;

  // The rest of the data belongs to vm/classes.

  MemberIndex<Method> method_index;
  MemberIndex<Field> field_index;  // With the fields that the VM adds.
  /// The offsets of an unused byte, two bytes and four bytes in an instance, or 0. Subclasses fill them.
  std::array<std::uint32_t, 3> gaps{};
  /// By constant pool index. See resolution.cpp.
  std::atomic<Word>* resolved_constants = nullptr;
  std::atomic<Class*> known_array_class = nullptr;
  std::atomic<Class*> known_nest_host = nullptr;
  /// Both are guarded by the lock in initialization.cpp.
  const Thread* initializing_thread = nullptr;
  gc::Slot* initialization_error = nullptr;
  /// Whether its definition succeeded. False for arrays and primitives.
  bool is_counted = false;
  /// Null unless the class is mortal.
  Belongings* belongings = nullptr;

  static Class& of(const Object* object) { return *pointer_to<Class>(object->shape_address); }
  /// The class that a java.lang.Class object stands for.
  static Class& from_mirror(Object* mirror);

  Object* mirror() const { return mirror_slot->load(); }
  Method** vtable() { return reinterpret_cast<Method**>(this + 1); }

  bool is(Access flag) const { return access.has(flag); }
  bool is_interface() const { return is(Access::kInterface); }
  bool is_primitive() const { return type != Type::kRef; }
  bool is_record() const;
  bool is_initialized() const { return state.load(std::memory_order_acquire) == ClassState::kInitialized; }

  /// These take no lock, reach no safepoint and throw nothing.
  bool is_subtype_of(const Class& other) const {
    if (other.display_index != kNotInDisplay) return display[other.display_index] == address_of(&other);
    return is_subtype_by_search(other);
  }
  Method* declared_method(std::string_view method_name, std::string_view descriptor) const;
  /// An empty descriptor matches any.
  Field* declared_field(std::string_view field_name, std::string_view descriptor = {}) const;
  /// The array of this class, if it has been made.
  Class* existing_array_class() const { return known_array_class.load(std::memory_order_acquire); }
  /// What is left when all dimensions are taken off.
  const Class& element() const;

  // What lives as long as the class: see unloading/unloading.h. None of these reaches a safepoint.

  bool is_mortal() const { return belongings != nullptr; }
  /// Whether the collector has found it unreachable. Safe in any thread.
  bool is_dead() const;
  /// Keeps the class loaded until the current HandleScope ends.
  Handle hold() const;
  gc::Slot* add_root(Object* value) const;
  void keep_alive(const Class& other) const;
  /// Zeroed memory.
  void* allocate(std::size_t size) const;

  /// Makes it if need be. A safepoint.
  Class& array_class();

  /// As Class.getName gives it.
  std::string java_name() const;

 private:
  bool is_subtype_by_search(const Class& other) const;
};

/// The file to whose pool the method's bytecode and tables refer, which is its class's unless that was redefined.
inline const ClassFile& file_of(const Method& method) {
  const Code* code = method.info->code;
  return code != nullptr && code->revision != nullptr ? *code->revision->file : *method.holder->file;
}

inline bool is_instance(const Object* object, const Class& type) {
  return object != nullptr && Class::of(object).is_subtype_of(type);
}

}  // namespace godwit::vm

// Classes, fields and methods of the class library that the VM uses by name.
//
// Declare one as a `constinit` global in the file that needs it. It is looked up in the boot loader at its first use,
// and if it is missing the VM stops with a message that names it.
#pragma once

#include <array>
#include <atomic>
#include <type_traits>

#include "vm/classes/class.h"
#include "vm/frames/call.h"
#include "vm/objects/value.h"

namespace godwit::vm {

class KnownClass : Pinned {
 public:
  explicit constexpr KnownClass(std::string_view name) : name_(name) {}

  /// Loaded, not initialised. The first use is a safepoint unless the class is loaded already.
  Class& get() {
    Class* type = class_.load(std::memory_order_acquire);
    return type != nullptr ? *type : load();
  }
  /// A safepoint.
  Class& initialized();

 private:
  Class& load();

  std::string_view name_;
  std::atomic<Class*> class_ = nullptr;
};

class KnownFieldBase : Pinned {
 public:
  constexpr KnownFieldBase(std::string_view class_name, std::string_view name) : holder_(class_name), name_(name) {}

  /// No safepoint if the class is loaded, as it is whenever an instance is at hand.
  Field& field() {
    Field* field = field_.load(std::memory_order_acquire);
    return field != nullptr ? *field : find();
  }

 private:
  Field& find();

  KnownClass holder_;
  std::string_view name_;
  std::atomic<Field*> field_ = nullptr;
};

/// T is `Object*`, a C++ type of the field's size, or a pointer kept in a long. Pass a null object for a static field.
///
/// C++ leaves open the order of a call's arguments: never write `set(handle.get(), allocate())`.
template <typename T>
class KnownField : public KnownFieldBase {
 public:
  using KnownFieldBase::KnownFieldBase;
  using Storage = std::conditional_t<std::is_same_v<T, Object*>, gc::Slot, std::atomic<T>>;

  Storage& in(Object* object) { return *pointer_to<Storage>(address_of(object) + field().offset); }
  T get(Object* object) { return in(object).load(); }
  void set(Object* object, T value) {
    if constexpr (std::is_same_v<T, Object*>) {
      in(object).store(value);
    } else {
      in(object).store(value, std::memory_order_release);
    }
  }
};

class KnownMethod : Pinned {
 public:
  constexpr KnownMethod(std::string_view class_name, std::string_view name, std::string_view descriptor)
      : holder_(class_name), name_(name), descriptor_(descriptor) {}

  /// With its class initialised. A safepoint.
  Method& get();

  /// Calls it, virtually if it is virtual. References are passed as handles, the receiver first.
  template <typename Result = void, typename... Args>
  Result call(Args... arguments) {
    static_assert((!std::is_pointer_v<Args> && ...), "a plain reference would not survive the lookup");
    Method& method = get();
    const std::array<Word, sizeof...(Args)> words{to_word(arguments)...};
    return from_word<Result>(call_virtual(method, words));
  }

  /// For a constructor: allocates an instance and runs it.
  template <typename... Args>
  Handle construct(Args... arguments) {
    const Handle object = allocate();
    call(object, arguments...);
    return object;
  }

 private:
  Handle allocate();

  KnownClass holder_;
  std::string_view name_;
  std::string_view descriptor_;
  std::atomic<Method*> method_ = nullptr;
};

namespace known {

inline constinit KnownClass object_class{"java/lang/Object"};
inline constinit KnownClass class_class{"java/lang/Class"};
inline constinit KnownClass string_class{"java/lang/String"};
inline constinit KnownClass throwable_class{"java/lang/Throwable"};

// Fields that the VM adds when it lays these classes out. Reflection does not see them. All are longs.
inline constinit KnownField<Class*> mirror_class{"java/lang/Class", "vmClass"};
inline constinit KnownField<Method*> resolved_method_target{"java/lang/invoke/ResolvedMethodName", "vmTarget"};
inline constinit KnownField<Field*> member_name_field{"java/lang/invoke/MemberName", "vmField"};

}  // namespace known
}  // namespace godwit::vm

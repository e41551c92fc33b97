// Fields and methods of loaded classes.
#pragma once

#include <atomic>
#include <string>

#include "base/bits.h"
#include "vm/classfile/bytecode.h"
#include "vm/classfile/class_file.h"

namespace godwit::vm {

class Class;
struct Body;
struct Method;
enum class CounterId : std::uint32_t;

struct Field {
  Class* holder;
  const FieldInfo* info;
  Type type;
  /// An instance field's offset. A static field lives outside the heap, and this is its address: of a gc::Slot among
  /// its class's roots, or of a primitive. So `object + offset` finds either, with a null object for a static field.
  Address offset;

  std::string_view name() const { return info->name; }
  bool is(Access flag) const { return info->access.has(flag); }
  /// A final that reflection cannot write: static, or of a record or a hidden class.
  bool is_trusted_final() const;
};

/// How a virtual call finds its target.
enum class Dispatch : std::uint8_t {
  kDirect,     // Static, private, a constructor, or with no way to be overridden.
  kVirtual,    // The receiver's vtable at `dispatch_index`.
  kInterface,  // The receiver's itable entry for the holder, at `dispatch_index`.
};

/// A method body written in C++. `arguments` is the thread's argument buffer, whose references the collector does not
/// update: they are read, or put in handles, before the first safepoint or call. It may throw JavaException.
using NativeBody = Word (*)(Method& method, const Word* arguments);

struct Method {
  /// What a call jumps to: at first `entry_points().first_call`.
  std::atomic<Address> entry;
  /// Null until the first call, and for ever if the method runs `native_body`.
  std::atomic<Body*> body;
  Class* holder;
  const MethodInfo* info;
  std::uint32_t dispatch_index;
  Dispatch dispatch;
  /// Whether a loaded class has replaced this method in a vtable. Set through `note_overridden` alone.
  std::atomic<bool> overridden;
  std::atomic<NativeBody> native_body;
  /// Of the calls of that, if they are counted.
  std::atomic<CounterId> native_calls;
  /// Of a mortal class's method whose id native code has, and else 0. See classlib/jni/method_ids.h.
  mutable std::atomic<std::uint32_t> id_place;
  /// The C function of a JNI method, once it is bound.
  std::atomic<void*> jni_function;

  std::string_view name() const { return info->name; }
  std::string_view descriptor() const { return info->descriptor; }
  bool is(Access flag) const { return info->access.has(flag); }
  bool has(Hint hint) const { return info->hints.has(hint); }
  bool is_constructor() const { return name() == "<init>"; }
  /// Left out of stack traces: @Hidden, or of a hidden class.
  bool is_hidden() const;

  /// -1 if unknown, and -2 in a native method. Safe in any thread.
  int line_at(Bci bci) const;
  /// As HotSpot's messages give it: "int java.lang.String.indexOf(int, int)".
  std::string describe() const;
};

}  // namespace godwit::vm

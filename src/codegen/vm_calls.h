// The C++ functions that generated code calls on its slow paths.
#pragma once

#include "vm/code/builtins.h"
#include "vm/threads/thread.h"

namespace godwit::codegen {

/// Reads its arguments from `JavaFrames::vm_arguments`.
using VmFunction = Word (*)(const Word* arguments);

template <auto kFunction>
inline constexpr VmFunction kVmFunction = &vm::BuiltinAdapter<kFunction>::call;

/// A check that an operation makes. All but the last two throw if they fail.
enum class Check : std::uint8_t {
  kNull,
  kRange,
  kZero,
  kCast,
  kArrayStore,
  kBooleanArray,  // `bastore` serves two kinds of array, and masks the value for one.
  kOldValue,      // The store barrier's test of the reference that it overwrites.
};

inline constexpr int kThrowingChecks = 5;

/// These two stand between the stubs and all C++ that may throw. They turn an exception into a Transfer.
Word run_vm_function(vm::Thread& thread, VmFunction function);
Word run_native_body(vm::Thread& thread, vm::Method& method);

// Functions that may reach a safepoint. "The operation" is the one that the newest frame is at.
namespace slow {

void poll();
/// A poll, unless the stack has overflowed.
void enter_method();
void method_is_hot();
void loop_is_hot();
Word link();
/// For an interpreted operation that failed its check.
void throw_fault(Check check);
void throw_exception(vm::Handle exception);
vm::Object* new_instance(vm::Class* type);
vm::Object* new_array(vm::Class* type, std::int32_t length);
/// The lengths are in the thread's argument buffer.
vm::Object* new_multi_array(vm::Class* type);
void monitor_exit(vm::Object* object);
void deoptimize();
/// Under -XX:+DeoptimizeALot every no-op is patched from the start, so this may return the result instead.
Word deoptimize_on_return(Word result);
void do_nothing();

// These stand in for a method that has been called. Its arguments are in the thread's buffer.
void first_call(vm::Method* method);
void select_and_call(vm::Method* resolved);
void throw_stack_overflow();

}  // namespace slow

/// Functions that reach no safepoint, so that a template can call them at any point.
enum class Leaf : std::uint8_t {
  kLoadReference,
  kPrepareStore,
  kPrepareAtomic,
  kGetReferent,
  kLoadPossibleReferent,
  kPeekWeak,
  kPeekPhantom,
  kIdentityHash,
  kIsSubtype,
};

inline constexpr int kLeafCount = 9;

VmFunction function_of(Leaf leaf);

}  // namespace godwit::codegen

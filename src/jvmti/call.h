// The way from an agent into a JVMTI function.
//
// A function is written as `void name(Call&, ...)`, with the VM's own types for its parameters. `bind` makes the C
// function from it: that checks the phase and the capability, enters the VM, and converts and checks each argument by
// its type. A function reports an error with `fail` or `require`, and what it has allocated is then freed.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "jvmti/env.h"
#include "vm/classes/class.h"
#include "vm/threads/java_thread.h"

namespace godwit::jvmti {

[[noreturn]] void fail(jvmtiError error);

inline void require(bool condition, jvmtiError error) {
  if (!condition) fail(error);
}

/// The error with which `work` fails, if it does.
jvmtiError outcome_of(FunctionRef<void()> work);

/// When a function may be called.
enum class When : std::uint8_t {
  kLive,
  kStarted,  // In the start phase too.
  kOnLoad,
  kOnLoadOrLive,
  kAlways,
  /// In any phase and in any thread, even one of the collector's. The function stays in native code.
  kAnywhere,
};

class Call : Pinned {
 public:
  static jvmtiError run(jvmtiEnv* env, When when, Capability capability, FunctionRef<void(Call&)> body);

  Env& env;

  /// Memory that the agent will deallocate. Null for no elements.
  template <typename T>
  std::span<T> allocate(std::size_t count) {
    return {static_cast<T*>(allocate_bytes(count * sizeof(T))), count};  // NOLINT(bugprone-sizeof-expression)
  }

  /// Gives the agent a count and an array, which the caller fills.
  template <typename T>
  std::span<T> give_array(std::size_t size, jint& count, T*& array) {
    count = static_cast<jint>(size);
    array = allocate<T>(size).data();
    return {array, size};
  }

  char* copy(std::string_view text);

  /// Stores a local reference there when the function has succeeded.
  template <typename Reference>
  void give(Reference& place, vm::Object* object) {
    references_.emplace_back(reinterpret_cast<jobject*>(&place), vm::Handle(object));
  }

  template <typename Reference>
  void give_all(const std::vector<vm::Handle>& objects, jint& count, Reference*& array) {
    Reference* place = give_array(objects.size(), count, array).data();
    for (const vm::Handle object : objects) give(*place++, object.get());
  }

 private:
  explicit Call(Env& its_env) : env(its_env) {}
  void* allocate_bytes(std::size_t size);
  jvmtiError run_here(FunctionRef<void(Call&)> body);
  jvmtiError run_in_vm(FunctionRef<void(Call&)> body);

  std::vector<void*> allocations_;
  std::vector<std::pair<jobject*, vm::Handle>> references_;
};

// The types of parameters. Besides these: a reference for a pointer that must not be null, a Handle for an object that
// may be, a string_view, and references to a Class and a Method.

/// Not null.
struct SomeObject : vm::Handle {
  explicit SomeObject(jobject reference);
};

/// A java.lang.Thread. A null reference is the current one.
struct JavaThread : vm::Handle {
  explicit JavaThread(jthread reference);
  explicit JavaThread(vm::Handle thread) : Handle(thread) {}
  ThreadId id() const;
  bool is_virtual() const;
  bool is_current() const;
  bool is_alive() const;
  /// A virtual thread that blocks its carrier counts as runnable.
  vm::JavaStatus status() const;
};

struct LiveThread : JavaThread {
  explicit LiveThread(jthread reference);
};

/// Fails with `error` unless the reference is to an instance of `type`.
vm::Handle instance_of(jobject reference, const vm::Class& type, jvmtiError error);
vm::Handle object_or_null(jobject reference);
vm::Class& class_from(jclass reference);
vm::Method& method_from(jmethodID id);
/// Fails unless it is a field of the class or of a supertype. The id is not followed before then, as it may be stale.
vm::Field& field_from(vm::Class& type, jfieldID id);

template <typename To, typename From>
To convert(From argument) {
  if constexpr (std::is_same_v<To, vm::Class&>) {
    return class_from(argument);
  } else if constexpr (std::is_same_v<To, vm::Method&>) {
    return method_from(argument);
  } else if constexpr (std::is_reference_v<To>) {
    require(argument != nullptr, JVMTI_ERROR_NULL_POINTER);
    return *argument;
  } else if constexpr (std::is_same_v<To, std::string_view>) {
    require(argument != nullptr, JVMTI_ERROR_NULL_POINTER);
    return argument;
  } else if constexpr (std::is_same_v<To, vm::Handle>) {
    return object_or_null(argument);
  } else {
    return To(argument);
  }
}

/// Braces convert the arguments in their order, so the first one that is wrong picks the error.
template <auto kFunction, typename Signature = decltype(kFunction)>
struct Invocation;

template <auto kFunction, typename... Parameters>
struct Invocation<kFunction, void (*)(Call&, Parameters...)> {
  explicit Invocation(Call& call, Parameters... parameters) { kFunction(call, parameters...); }

  template <When kWhen, Capability kCapability, typename... Args>
  static jvmtiError from_c(jvmtiEnv* env, Args... arguments) {
    return Call::run(env, kWhen, kCapability,
                     [&](Call& call) { const Invocation invocation{call, convert<Parameters>(arguments)...}; });
  }
};

using FunctionTable = jvmtiInterface_1_;

template <auto kFunction, When kWhen = When::kLive, Capability kCapability = Capability::kNone, typename... Args>
void bind(jvmtiError (*&entry)(jvmtiEnv*, Args...)) {
  entry = Invocation<kFunction>::template from_c<kWhen, kCapability, Args...>;
}

// Each is in a file of its own.
void add_capability_functions(FunctionTable& table);
void add_class_functions(FunctionTable& table);
void add_debugging_functions(FunctionTable& table);
void add_event_functions(FunctionTable& table);
void add_general_functions(FunctionTable& table);
void add_heap_functions(FunctionTable& table);
void add_member_functions(FunctionTable& table);
void add_module_functions(FunctionTable& table);
void add_monitor_functions(FunctionTable& table);
void add_raw_monitor_functions(FunctionTable& table);
void add_redefinition_functions(FunctionTable& table);
void add_stack_functions(FunctionTable& table);
void add_thread_functions(FunctionTable& table);

}  // namespace godwit::jvmti

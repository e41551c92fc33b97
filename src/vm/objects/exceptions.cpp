#include "vm/objects/exceptions.h"

#include "base/fatal.h"
#include "base/process.h"
#include "base/text/format.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loader.h"
#include "vm/classes/messages.h"
#include "vm/classfile/descriptor.h"
#include "vm/objects/allocation.h"
#include "vm/objects/backtrace.h"
#include "vm/objects/heap_exhausted.h"
#include "vm/objects/strings.h"
#include "vm/objects/throwable.h"
#include "vm/threads/java_thread.h"

namespace godwit::vm {
namespace {

constinit KnownClass stack_overflow_class{"java/lang/StackOverflowError"};
constinit KnownClass out_of_memory_class{errors::kOutOfMemory.name};
constinit KnownMethod init_cause{"java/lang/Throwable", "initCause", "(Ljava/lang/Throwable;)Ljava/lang/Throwable;"};

/// OutOfMemoryErrors for a full heap. All but the last have room for a trace and are thrown once; the last is shared.
std::array<gc::Slot*, 5> spare_errors{};
std::atomic<std::size_t> spare_errors_taken = 0;

bool resource_errors_are_prepared() { return spare_errors.back() != nullptr; }

/// Stops the VM if making an exception needs an exception, and so on without end, as in a class library that is
/// damaged or only half initialised.
class RecursionGuard : Pinned {
 public:
  RecursionGuard(ErrorName error, std::string_view message) : error_(error), message_(message) {
    constexpr int kDeepest = 8;
    int depth = 0;
    const RecursionGuard* first = this;
    for (; first->outer_ != nullptr; first = first->outer_) ++depth;
    if (depth == kDeepest) {
      fatal(format("cannot throw {}: {}, because making it throws {}: {}", dotted(first->error_.name), first->message_,
                   dotted(error.name), message));
    }
    innermost = this;
  }
  ~RecursionGuard() { innermost = outer_; }

  static inline thread_local const RecursionGuard* innermost = nullptr;

 private:
  const RecursionGuard* outer_ = innermost;
  ErrorName error_;
  std::string_view message_;
};

/// Runs the constructor with this descriptor, if the class has one.
template <typename... Handles>
bool try_construct(Handle throwable, std::string_view descriptor, Handles... arguments) {
  Method* constructor = Class::of(throwable.get()).declared_method("<init>", descriptor);
  if (constructor == nullptr) return false;
  call_java(*constructor, std::array{to_word(throwable), to_word(arguments)...});
  return true;
}

void construct(Handle throwable, Handle message, Handle cause) {
  if (cause && !message && try_construct(throwable, "(Ljava/lang/Throwable;)V", cause)) return;
  if (cause && try_construct(throwable, "(Ljava/lang/String;Ljava/lang/Throwable;)V", message, cause)) return;
  if (message || !try_construct(throwable, "()V")) GW_CHECK(try_construct(throwable, "(Ljava/lang/String;)V", message));
  if (cause) init_cause.call(throwable, cause);
}

/// With no constructor run. Throwable allows for that: such an error has no cause and takes no suppressed exceptions.
Handle allocate_error(KnownClass& type, std::string_view message) {
  const Handle text(message.empty() ? nullptr : make_string(message));
  const Handle error(allocate_instance(type.get()));
  known::throwable_message.set(error.get(), text.get());
  return error;
}

Object* make_error_without_java(KnownClass& type, std::string_view message) {
  const HandleScope scope;
  try {
    const Handle error = allocate_error(type, message);
    fill_in_stack_trace(error);
    return error.get();
  } catch (const JavaException&) {
    return take_thrown().get();
  }
}

[[noreturn]] void fail_to_start(std::string_view advice) {
  print_error_line(format("Error occurred during initialization of VM\n{}", advice));
  abandon_process(1);
}

}  // namespace

void throw_object(Object* throwable) {
  Thread::current().thrown = throwable;
  throw JavaException{};
}

void throw_new(ErrorName error, std::string_view message, Handle cause) {
  throw_object(make_exception(error, message, cause));
}

void throw_unimplemented(std::string_view feature) {
  throw_new(errors::kUnsupportedOperation, format("Godwit does not implement {} yet", feature));
}

Object* make_exception(ErrorName error, std::string_view message, Handle cause) {
  const RecursionGuard guard(error, message);
  const HandleScope scope;
  Class& type = Loader::boot().load(error.name);
  if (!type.is_initialized()) initialize(type);
  const Handle text(message.empty() ? nullptr : make_string(message));
  const Handle throwable(allocate_instance(type));
  construct(throwable, text, cause);
  return throwable.get();
}

void prepare_resource_errors() {
  stack_overflow_class.initialized();
  out_of_memory_class.initialized();
  for (gc::Slot*& slot : spare_errors) {
    const Handle error = allocate_error(out_of_memory_class, kHeapSpaceMessage);
    if (&slot != &spare_errors.back()) reserve_stack_trace(error);
    slot = heap().strong_roots().allocate(error.get());
  }
}

Object* make_stack_overflow_error() {
  if (!resource_errors_are_prepared()) fail_to_start("The Java thread stack size specified is too small");
  forget_scoped_values();
  return make_error_without_java(stack_overflow_class, {});
}

Object* make_out_of_memory_error(std::string_view message) {
  if (!resource_errors_are_prepared()) fail_to_start("Too small maximum heap");
  publish([&] { return HeapExhausted{message}; });
  if (message != kHeapSpaceMessage) return make_error_without_java(out_of_memory_class, message);
  const std::size_t index = spare_errors_taken++;
  if (index >= spare_errors.size() - 1) return spare_errors.back()->load();
  Object* error = spare_errors[index]->load();
  fill_in_reserved_stack_trace(error);
  return error;
}

Handle take_thrown() { return Handle(std::exchange(Thread::current().thrown, nullptr)); }

bool is_error(Object* throwable, ErrorName error) {
  for (const Class* type = &Class::of(throwable); type != nullptr; type = type->super) {
    if (type->name == error.name && type->loader->is_boot()) return true;
  }
  return false;
}

std::string class_cast_message(const Class& actual, const Class& wanted) {
  return format("class {} cannot be cast to class {} ({})", actual.java_name(), wanted.java_name(),
                describe_origins(actual, wanted));
}

}  // namespace godwit::vm

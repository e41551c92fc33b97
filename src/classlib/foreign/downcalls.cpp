// Calls from Java into C. Even one that is marked critical leaves the VM, so no function delays a pause.
#include <algorithm>
#include <cerrno>

#include "classlib/foreign/foreign.h"
#include "classlib/foreign/x64/call_frame.h"
#include "classlib/jni/environment.h"
#include "classlib/jni/functions.h"
#include "classlib/system/registration.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"

namespace godwit::classlib {
namespace {

using call_frame::Place;
using vm::Object;
using vm::Type;

/// What a NativeEntryPoint has in place of a stub. It frees it too.
struct Downcall {
  call_frame::DowncallStub stub;
  std::vector<Place> arguments;
  std::vector<Place> results;
  std::size_t stack_words;
  bool captures_errno;
};

constexpr std::string_view kEntryPoint = "jdk/internal/foreign/abi/NativeEntryPoint";
constinit vm::KnownField<const Downcall*> entry_point_downcall{kEntryPoint, "downcallStubAddress"};

/// The arrays that a function is given pointers into. They do not move while it runs.
class PinnedArrays : Pinned {
 public:
  PinnedArrays() = default;
  ~PinnedArrays() {
    for (const vm::Handle array : arrays_) vm::heap().unpin(array.get());
  }

  void add(Object* array) {
    vm::heap().pin(array);
    arrays_.emplace_back(array);
  }

 private:
  std::vector<vm::Handle> arrays_;
};

/// Null if the code cache is full.
Downcall* make_downcall(Object* /*type*/, Object* /*abi*/, Object* arguments, Object* results, bool /*has_buffer*/,
                        std::int32_t captured_state) {
  Downcall downcall{call_frame::downcall_stub(), call_frame::places_of(arguments), call_frame::places_of(results), 0,
                    captured_state != 0};
  const Place end = std::max(std::ranges::max(downcall.arguments) + 1, call_frame::kFirstOnStack);
  downcall.stack_words = align_up(end - call_frame::kFirstOnStack, 2);
  return downcall.stub == nullptr ? nullptr : new Downcall(std::move(downcall));
}

bool free_downcall(Downcall* downcall) {
  delete downcall;
  return true;
}

/// A pointer that may lead into the heap is two values: an array or null, and then an offset.
void fill(std::span<Word> frame, std::span<const Place> places, const Type* types, const Word* values,
          PinnedArrays& pinned) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    Word& word = frame[places[i]];
    word = types[i] == Type::kInt ? std::int64_t{vm::from_word<std::int32_t>(values[i])} : values[i];
    if (types[i] != Type::kRef) continue;
    if (word != 0) pinned.add(pointer_to<Object>(word));
    word += values[++i];
  }
}

/// The body of each instance of MethodHandle.linkToNative, whose last argument is the NativeEntryPoint.
Word link_to_native(vm::Method& method, const Word* arguments) {
  const auto entry_point = vm::from_word<vm::Handle>(arguments[method.info->arguments.size() - 1]);
  const Downcall& downcall = *entry_point_downcall.get(entry_point.get());
  std::array<Word, call_frame::kMostWords> frame;
  PinnedArrays pinned;
  fill(frame, downcall.arguments, method.info->arguments.data(), arguments, pinned);
  {
    const Environment::MethodFrame references(Environment::current());  // The function may use JNI.
    const vm::NativeScope native;
    downcall.stub(frame.data(), downcall.stack_words);
    if (downcall.captures_errno) *pointer_to<int>(frame[call_frame::kErrnoBuffer]) = errno;
  }
  const std::span<const Place> results = downcall.results;
  if (results.size() == 1) return from_native(method.info->result, frame[results[0]]);
  if (results.size() == 2) {
    auto* buffer = pointer_to<Word>(frame[call_frame::kResultBuffer]);
    buffer[0] = frame[results[0]];
    buffer[call_frame::second_in_buffer(results)] = frame[results[1]];
  }
  return 0;
}

/// Reflection can reach the declared method, which has no entry point among its arguments.
Word refuse_declared_method(vm::Method& /*method*/, const Word* /*arguments*/) {
  vm::throw_new(vm::errors::kUnsupportedOperation, "MethodHandle.linkToNative cannot be invoked reflectively");
}

}  // namespace

GW_EXPORT jboolean JVM_IsForeignLinkerSupported() { return JNI_TRUE; }

void register_downcalls() {
  register_builtins(kEntryPoint, {{"registerNatives", do_nothing},
                                  {"makeDowncallStub", vm::kBuiltin<make_downcall>},
                                  {"freeDowncallStub0", vm::kBuiltin<free_downcall>}});
  constexpr std::string_view kHandle = "java/lang/invoke/MethodHandle";
  vm::register_builtin(kHandle, "linkToNative", "([Ljava/lang/Object;)Ljava/lang/Object;", refuse_declared_method);
  vm::register_builtin(kHandle, "linkToNative", {}, link_to_native);
}

}  // namespace godwit::classlib

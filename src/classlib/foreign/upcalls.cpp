// Calls from C into Java. A thread that the VM does not know becomes a daemon thread of Java's until it ends.
#include <pthread.h>

#include <map>

#include "base/mutex.h"
#include "base/text/format.h"
#include "classlib/foreign/foreign.h"
#include "classlib/foreign/x64/call_frame.h"
#include "classlib/jni/functions.h"
#include "classlib/jni/invocation.h"
#include "classlib/system/registration.h"
#include "vm/code/compiled/code_cache.h"
#include "vm/invoke/linkage.h"
#include "vm/objects/allocation.h"
#include "vm/objects/backtrace.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

using call_frame::Place;
using vm::Handle;
using vm::Object;

constexpr std::string_view kPlaces = "jdk/internal/foreign/abi/UpcallLinker$CallRegs";
constinit vm::KnownField<Object*> argument_places{kPlaces, "argRegs"};
constinit vm::KnownField<Object*> result_places{kPlaces, "retRegs"};
constinit vm::KnownField<Object*> handle_type{"java/lang/invoke/MethodHandle", "type"};
constinit vm::KnownMethod invoke_basic{"java/lang/invoke/MethodHandle", "invokeBasic",
                                       "([Ljava/lang/Object;)Ljava/lang/Object;"};
constinit vm::KnownMethod descriptor_of_type{"java/lang/invoke/MethodType", "toMethodDescriptorString",
                                             "()Ljava/lang/String;"};

/// It lives until the stub's arena is closed.
struct Upcall : Pinned {
  Upcall(vm::Method& its_invoker, Object* handle, Object* places)
      : invoker(its_invoker),
        target(vm::heap().native_roots().allocate(handle)),
        arguments(call_frame::places_of(argument_places.get(places))),
        results(call_frame::places_of(result_places.get(places))) {}

  ~Upcall() {
    vm::heap().native_roots().release(target);
    if (stub) vm::free_code(stub->begin, stub->size);
  }

  vm::Method& invoker;
  gc::Slot* target;
  std::vector<Place> arguments;
  std::vector<Place> results;
  std::optional<call_frame::Stub> stub;
};

constinit Mutex upcalls_lock{LockRank::kLeaf};
/// By the address of their stubs.
std::map<Address, std::unique_ptr<Upcall>> upcalls;

void attach_until_exit() {
  static const pthread_key_t detacher = [] {
    pthread_key_t key{};
    GW_CHECK(pthread_key_create(&key, [](void* /*env*/) { java_vm()->DetachCurrentThread(); }) == 0);
    return key;
  }();
  void* env = nullptr;
  if (java_vm()->AttachCurrentThreadAsDaemon(&env, nullptr) != JNI_OK) fatal("a thread cannot attach for an upcall");
  pthread_setspecific(detacher, env);
}

/// The class library ends the process if the target throws, so only a lack of stack or heap gets this far.
Word call_target(const Upcall& upcall, const Word* frame) {
  const RunningScope running;
  const vm::HandleScope scope;
  const std::span<const vm::Type> types = upcall.invoker.info->arguments;
  vm::ArgumentBuffer values;
  values[0] = address_of(upcall.target->load());
  for (std::size_t i = 1; i < types.size(); ++i) values[i] = from_native(types[i], frame[upcall.arguments[i - 1]]);
  try {
    return vm::call_java(upcall.invoker, std::span(values).first(types.size()));
  } catch (const vm::JavaException&) {
    fatal(format("an upcall cannot pass this on to C: {}", vm::describe_throwable(vm::take_thrown().get())));
  }
}

void receive(Word* frame, const void* data) {
  const Upcall& upcall = *static_cast<const Upcall*>(data);
  if (vm::Thread::current_or_null() == nullptr) attach_until_exit();
  std::array<Word, call_frame::kResultBufferWords> buffer{};
  frame[call_frame::kResultBuffer] = address_of(buffer.data());
  const Word result = call_target(upcall, frame);

  const std::span<const Place> results = upcall.results;
  frame[call_frame::kFirstResult] = frame[call_frame::kFirstArgument];
  if (results.size() == 1) frame[results[0]] = result;
  if (results.size() == 2) {
    frame[results[0]] = buffer[0];
    frame[results[1]] = buffer[call_frame::second_in_buffer(results)];
  }
}

/// Returns the stub's address, or 0 if the code cache is full.
Address make_upcall(Handle target, Object* /*abi*/, Handle places) {
  const std::string descriptor = vm::utf8_of(descriptor_of_type.call<Object*>(Handle(handle_type.get(target.get()))));
  vm::Method& invoker = vm::linker_instance(invoke_basic.get(), descriptor);
  auto upcall = std::make_unique<Upcall>(invoker, target.get(), places.get());
  upcall->stub = call_frame::make_upcall_stub(receive, upcall.get());
  if (!upcall->stub) return 0;
  const Address entry = upcall->stub->begin;
  const Locked locked(upcalls_lock);
  upcalls.emplace(entry, std::move(upcall));
  return entry;
}

bool free_upcall(Address entry) {
  std::unique_ptr<Upcall> freed;  // After the lock.
  const Locked locked(upcalls_lock);
  if (auto found = upcalls.extract(entry)) freed = std::move(found.mapped());
  return freed != nullptr;
}

}  // namespace

void register_upcalls() {
  register_builtins("jdk/internal/foreign/abi/UpcallLinker",
                    {{"registerNatives", do_nothing}, {"makeUpcallStub", vm::kBuiltin<make_upcall>}});
  register_builtins("jdk/internal/foreign/abi/UpcallStubs",
                    {{"registerNatives", do_nothing}, {"freeUpcallStub0", vm::kBuiltin<free_upcall>}});
}

}  // namespace godwit::classlib

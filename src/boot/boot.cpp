#include "boot/boot.h"

#include <unistd.h>

#include <stdexcept>

#include "base/options.h"
#include "base/process.h"
#include "base/text/format.h"
#include "boot/crash_report.h"
#include "boot/host.h"
#include "classlib/invoke/builtins.h"
#include "classlib/jni/builtins.h"
#include "classlib/management/beans.h"
#include "classlib/reflection/builtins.h"
#include "classlib/service/library_commands.h"
#include "classlib/service/services.h"
#include "classlib/system/builtins.h"
#include "classlib/system/signals.h"
#include "gc/events.h"
#include "interp/interpreter.h"
#include "jfr/recorder.h"
#include "jit/compiler.h"
#include "jvmti/agents.h"
#include "vm/classes/loader.h"
#include "vm/counters/invocations.h"
#include "vm/events.h"
#include "vm/image/class_image.h"
#include "vm/image/object_image.h"
#include "vm/objects/allocation.h"
#include "vm/objects/backtrace.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/threads/collector_runtime.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/safepoint.h"

namespace godwit::boot {
namespace {

constexpr std::string_view kSystem = "java/lang/System";

Nanos start_time = 0;

void register_builtins() {
  classlib::register_system_builtins();
  classlib::register_jni_builtins();
  classlib::register_reflection_builtins();
  classlib::register_invoke_builtins();
  vm::start_counting();
  classlib::register_services();
  classlib::register_management();
}

void log_collection(const gc::CycleEnded& cycle) {
  if (!logs_collections) return;
  const auto in_units = [](Nanos time, Nanos unit) { return static_cast<double>(time) / static_cast<double>(unit); };
  const std::string line =
      format("[{:.3f}s][info][gc] GC({}) {} ({}) {}M->{}M({}M) {:.3f}ms, paused {:.3f}ms\n",
             in_units(cycle.end - start_time, kNanosPerSecond), cycle.id, cycle.name, cycle.cause,
             cycle.before.used / kMiB, cycle.after.used / kMiB, cycle.after.committed / kMiB,
             in_units(cycle.end - cycle.start, kNanosPerMilli), in_units(cycle.sum_of_pauses, kNanosPerMilli));
  print_text(stdout, line);
}

void start_observers() {
  Channel<gc::CycleEnded>::subscribe(log_collection);
  jfr::start();
}

void initialize_classes(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) vm::KnownClass(name).initialized();
}

/// The class's initialiser zeroes these, so they are set after it has run and before Unsafe reads them.
void set_unsafe_constants() {
  constexpr std::string_view kConstants = "jdk/internal/misc/UnsafeConstants";
  initialize_classes({kConstants});
  vm::KnownField<std::int32_t>(kConstants, "ADDRESS_SIZE0").set(nullptr, sizeof(Address));
  vm::KnownField<std::int32_t>(kConstants, "PAGE_SIZE").set(nullptr, getpagesize());
  vm::KnownField<bool>(kConstants, "UNALIGNED_ACCESS").set(nullptr, true);
}

void start_core_library() {
  initialize_classes({"java/lang/Object", "java/lang/String", kSystem, "java/lang/Class"});
  set_unsafe_constants();
  vm::adopt_first_thread();
  vm::prepare_resource_errors();
  // The first two install what reflection and references share with the rest of the library.
  initialize_classes({"java/lang/reflect/Method", "java/lang/ref/Finalizer", "java/lang/Module"});
  vm::KnownMethod(kSystem, "initPhase1", "()V").call();
}

void start_method_handles() {
  initialize_classes({"java/lang/invoke/MethodHandle", "java/lang/invoke/ResolvedMethodName",
                      "java/lang/invoke/MemberName", "java/lang/invoke/MethodHandleNatives"});
}

void start_module_system() {
  const bool print_to_stderr = false;
  const bool print_stack_trace = false;
  if (vm::KnownMethod(kSystem, "initPhase2", "(ZZ)I").call<std::int32_t>(print_to_stderr, print_stack_trace) != 0) {
    vm::Thread::current().become_safe(vm::ThreadState::kNative);
    vm::shut_down();
    exit_process(1);  // Java has said why.
  }
}

void start_system_class_loader() { vm::KnownMethod(kSystem, "initPhase3", "()V").call(); }

}  // namespace

void start_vm() {
  start_time = monotonic_now();
  logs_collections = options().log_gc;
  logs_classes = options().verbose_class;
  require_supported_jdk(options().java_home);
  raise_descriptor_limit();
  install_crash_report();
  vm::prepare_safepoints();
  interp::generate();
  register_builtins();
  jvmti::load_agents();
  vm::create_heap();
  vm::Thread& self = vm::attach_current_thread();
  try {
    const vm::HandleScope scope;
    vm::open_class_image();
    vm::open_object_image();
    vm::create_first_classes();
    start_observers();
    vm::start_collector();
    if (options().execution_mode != ExecutionMode::kInterpreted) jit::start();
    start_core_library();
    jvmti::core_library_started();
    start_method_handles();
    start_module_system();
    if (options().image_to_write == ImagePart::kObjects) {
      vm::write_object_image();
      exit_process(0);
    }
    jvmti::module_system_started();
    start_system_class_loader();
    classlib::start_signal_dispatcher();
    jvmti::vm_initialized();
    classlib::start_management_agent_if_asked();
  } catch (const vm::JavaException&) {
    const std::string reason = vm::describe_throwable(vm::take_thrown().get());
    self.become_safe(vm::ThreadState::kNative);
    vm::shut_down();
    throw std::runtime_error(reason);
  }
  publish([] { return vm::VmStarted{}; });
  self.become_safe(vm::ThreadState::kNative);
}

void destroy_vm() {
  if (vm::Thread::current_or_null() == nullptr) {
    vm::attach_current_thread();
  } else {
    vm::Thread::current().become_running();
  }
  vm::Thread& self = vm::Thread::current();
  try {
    const vm::HandleScope scope;
    vm::wait_for_other_user_threads();
    if (self.java_thread == nullptr) vm::adopt_current_thread("DestroyJavaVM", {}, false);
    publish([] { return vm::ExitRequested{"No remaining non-daemon Java threads"}; });
    vm::KnownMethod("java/lang/Shutdown", "shutdown", "()V").call();
  } catch (const vm::JavaException&) {
    print_error_line(format("Godwit: shutdown hooks did not run: {}", vm::describe_throwable(self.thrown)));
  }
  self.become_safe(vm::ThreadState::kNative);
  vm::shut_down();
}

}  // namespace godwit::boot

// VMManagementImpl, which serves the runtime, class-loading and compilation beans.
#include <unistd.h>

#include "base/process.h"
#include "classlib/jni/entry.h"
#include "classlib/management/beans.h"
#include "classlib/service/about_vm.h"
#include "classlib/system/registration.h"
#include "vm/classes/loader.h"
#include "vm/events.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

using vm::kBuiltin;
using vm::Object;

constexpr std::string_view kManagement = "sun/management/VMManagementImpl";

std::atomic<Nanos> compile_time = 0;

Object* version() { return vm::make_string("4.0"); }

void declare_support() {
  for (const std::string_view feature :
       {"compTimeMonitoringSupport", "threadContentionMonitoringSupport", "currentThreadCpuTimeSupport",
        "otherThreadCpuTimeSupport", "objectMonitorUsageSupport", "synchronizerUsageSupport",
        "threadAllocatedMemorySupport", "gcNotificationSupport", "remoteDiagnosticCommandsSupport"}) {
    vm::KnownField<bool>(kManagement, feature).set(nullptr, true);
  }
}

std::int32_t process_id() { return getpid(); }
std::int64_t startup_millis() { return start_wall_time() / kNanosPerMilli; }
std::int64_t uptime_millis() { return (monotonic_now() - start_time()) / kNanosPerMilli; }
std::int64_t compile_millis() { return compile_time / kNanosPerMilli; }
std::int64_t loaded_classes() { return vm::class_counts().loaded; }
std::int64_t unloaded_classes() { return vm::class_counts().unloaded; }

bool is_logging_classes() { return logs_classes; }
bool is_logging_collections() { return logs_collections; }
void log_classes(bool is_on) { logs_classes = is_on; }
void log_collections(Object* /*bean*/, bool is_on) { logs_collections = is_on; }

// The libraries load only if they get a table of functions, and then ask it for its version.

constexpr jint kInterfaceVersion = 0x20040000;

jint interface_version() { return kInterfaceVersion; }

/// Only the beans of sun.management.HotspotInternal come here, which nothing registers by default.
jint refuse_counter() {
  enter_vm([] { vm::throw_unimplemented("HotSpot's internal management counters"); });
  return 0;
}

}  // namespace

void register_management() {
  Channel<vm::MethodCompiled>::subscribe(
      [](const vm::MethodCompiled& event) { compile_time += event.end - event.start; });
  register_builtins(kManagement, {
                                     {"getVersion0", kBuiltin<version>},
                                     {"initOptionalSupportFields", kBuiltin<declare_support>},
                                     {"getProcessId", kBuiltin<process_id>},
                                     {"getStartupTime", kBuiltin<startup_millis>},
                                     {"getUptime0", kBuiltin<uptime_millis>},
                                     {"getTotalCompileTime", kBuiltin<compile_millis>},
                                     {"getTotalClassCount", kBuiltin<loaded_classes>},
                                     {"getUnloadedClassCount", kBuiltin<unloaded_classes>},
                                     {"getVerboseClass", kBuiltin<is_logging_classes>},
                                     {"getVerboseGC", kBuiltin<is_logging_collections>},
                                 });
  register_builtins("sun/management/ClassLoadingImpl", {{"setVerboseClass", kBuiltin<log_classes>}});
  register_builtins("sun/management/MemoryImpl", {{"setVerboseGC", kBuiltin<log_collections>}});
  register_thread_beans();
  register_memory_beans();
  register_diagnostic_beans();
}

GW_EXPORT const void* JVM_GetManagement(jint version) {
  constexpr std::size_t kVersionSlot = 2;
  static const auto functions = [] {
    std::array<jint (*)(), 64> table{};
    table.fill(refuse_counter);
    table[kVersionSlot] = interface_version;
    return table;
  }();
  return version == kInterfaceVersion ? functions.data() : nullptr;
}

}  // namespace godwit::classlib

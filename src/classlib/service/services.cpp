#include "classlib/service/services.h"

#include "base/options.h"
#include "base/process.h"
#include "classlib/dumps/full_heap.h"
#include "classlib/dumps/thread_dump.h"
#include "classlib/dumps/thread_snapshot.h"
#include "classlib/reflection/objects.h"
#include "classlib/service/about_vm.h"
#include "classlib/service/attach.h"
#include "classlib/service/commands.h"
#include "classlib/service/library_commands.h"
#include "classlib/service/perf_data.h"
#include "classlib/system/registration.h"
#include "vm/events.h"
#include "vm/hooks.h"
#include "vm/threads/lifecycle.h"

namespace godwit::classlib {
namespace {

constinit vm::KnownMethod set_property{"java/util/Properties", "setProperty",
                                       "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;"};

vm::Object* add_agent_properties(vm::Handle properties) {
  const auto add = [&](std::string_view key, std::string_view value) {
    set_property.call(properties, make_text(key), make_text(value));
  };
  add("sun.java.command", launch_property("sun.java.command"));
  add("sun.jvm.args", vm_arguments());
  add("sun.jvm.flags", "");
  return properties.get();
}

}  // namespace

void register_services() {
  register_commands();
  watch_for_full_heap();
  register_library_commands();
  register_thread_snapshots();
  register_perf_data_builtins();
  register_builtins("jdk/internal/vm/VMSupport", {{"initAgentProperties", vm::kBuiltin<add_agent_properties>}});
  Channel<vm::VmExiting>::subscribe([](const vm::VmExiting& /*event*/) { withdraw_services(); });
}

void offer_services() {
  const vm::BlockedScope blocked;
  remove_stale_attach_socket();
  // Under -Xrs no tool could ask for it.
  if (options().allows_attach && (options().starts_attach_listener || options().reduce_signal_usage))
    start_attach_listener();
  if (options().perf_data) publish_perf_data(options().allows_attach);
}

void answer_quit_signal() {
  {
    const vm::BlockedScope blocked;
    if (options().allows_attach && is_attach_requested() && start_attach_listener()) return;
  }
  {
    const std::string text = thread_dump(false);
    const vm::BlockedScope blocked;
    print_text(stdout, text);
  }
  if (!Channel<vm::DumpRequested>::wanted()) return;
  vm::adopt_service_thread("Signal Dispatcher");  // A listener may run Java.
  Channel<vm::DumpRequested>::deliver({});
}

void withdraw_services() {
  withdraw_perf_data();
  remove_attach_socket();
}

}  // namespace godwit::classlib

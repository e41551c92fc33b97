#include "classlib/service/library_commands.h"

#include <algorithm>

#include "base/options.h"
#include "base/text/format.h"
#include "classlib/reflection/objects.h"
#include "classlib/service/command_arguments.h"
#include "classlib/service/commands.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/diagnostic_commands.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

using vm::KnownMethod;
using vm::Object;

constexpr std::string_view kVirtualThreadCommands = "jdk/internal/vm/JcmdVThreadCommands";
constexpr std::string_view kAgentPrefix = "com.sun.management.";

std::string dump_threads_to_file(std::string_view text) {
  Arguments arguments(text);
  const bool overwrites = arguments.take_switch("-overwrite");
  const bool as_json = arguments.take_switch("-format=json");
  arguments.take_switch("-format=plain");
  const std::string path = arguments.take_next("filepath");
  arguments.finish();
  KnownMethod dump("jdk/internal/vm/ThreadDumper", as_json ? "dumpThreadsToJson" : "dumpThreads",
                   "(Ljava/lang/String;Z)[B");
  return text_in(dump.call<Object*>(make_text(path), overwrites));
}

std::string describe_scheduler() {
  return text_in(KnownMethod(kVirtualThreadCommands, "printScheduler", "()[B").call<Object*>());
}
std::string describe_pollers() {
  return text_in(KnownMethod(kVirtualThreadCommands, "printPollers", "()[B").call<Object*>());
}

template <typename Result = void, typename... Args>
Result call_agent(std::string_view name, std::string_view descriptor, Args... arguments) {
  KnownMethod("jdk/internal/module/Modules", "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;")
      .call(make_text("jdk.management.agent"));
  return KnownMethod("jdk/internal/agent/Agent", name, descriptor).call<Result>(arguments...);
}

std::string start_local_agent() {
  call_agent("startLocalManagementAgent", "()V");
  return "";
}

std::string start_remote_agent(std::string_view text) {
  std::string properties;
  for (const std::string& setting : Arguments(text).take_rest()) {
    properties += format("{}{}{}", properties.empty() ? "" : ",", kAgentPrefix, setting);
  }
  call_agent("startRemoteManagementAgent", "(Ljava/lang/String;)V", make_text(properties));
  return "";
}

std::string stop_remote_agent() {
  call_agent("stopRemoteManagementAgent", "()V");
  return "";
}

std::string agent_status() {
  return vm::to_standard_utf8(vm::utf8_of(call_agent<Object*>("getManagementAgentStatus", "()Ljava/lang/String;")));
}

constexpr vm::DiagnosticCommand kCommands[] = {
    {"Thread.dump_to_file", "Writes the stacks of all threads, virtual ones too.\n[-format=json] [-overwrite] <file>",
     dump_threads_to_file},
    {"Thread.vthread_scheduler", "Describes the scheduler of virtual threads.", without_arguments<describe_scheduler>},
    {"Thread.vthread_pollers", "Describes the threads that poll for virtual ones.",
     without_arguments<describe_pollers>},
    {"ManagementAgent.start_local", "Starts the JMX agent for this machine.", without_arguments<start_local_agent>},
    {"ManagementAgent.start", "Starts the remote JMX agent.\njmxremote.<setting>=<value>...", start_remote_agent},
    {"ManagementAgent.stop", "Stops the remote JMX agent.", without_arguments<stop_remote_agent>},
    {"ManagementAgent.status", "Describes the JMX agent.", without_arguments<agent_status>},
};

}  // namespace

void register_library_commands() {
  for (const vm::DiagnosticCommand& command : kCommands) vm::register_command(command);
}

void start_management_agent_if_asked() {
  const auto asks = [](const auto& property) { return property.first.starts_with(kAgentPrefix); };
  if (std::ranges::any_of(options().properties, asks)) call_agent("startAgent", "()V");
}

}  // namespace godwit::classlib

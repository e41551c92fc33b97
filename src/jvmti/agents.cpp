#include "jvmti/agents.h"

#include <dlfcn.h>

#include <cstring>
#include <mutex>

#include "base/options.h"
#include "base/text/format.h"
#include "classlib/jni/entry.h"
#include "classlib/jni/invocation.h"
#include "classlib/jni/libraries.h"
#include "classlib/service/attach.h"
#include "classlib/service/command_arguments.h"
#include "jvmti/events/background.h"
#include "jvmti/events/events.h"
#include "vm/diagnostic_commands.h"
#include "vm/events.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"
#include "vm/threads/lifecycle.h"

namespace godwit::jvmti {
namespace {

constinit vm::KnownMethod load_module{"jdk/internal/module/Modules", "loadModule",
                                      "(Ljava/lang/String;)Ljava/lang/Module;"};

/// The JDK's native agent that runs those written in Java.
constexpr const char* kJavaAgents = "instrument";

struct AgentOption {
  std::string library;
  bool is_path;
  std::optional<std::string> options;
};

/// Nothing for an argument that names no agent.
std::optional<AgentOption> agent_in(std::string_view argument) {
  const auto take = [&](std::string_view prefix) {
    const bool has_it = argument.starts_with(prefix);
    if (has_it) argument.remove_prefix(prefix.size());
    return has_it;
  };
  if (take("-javaagent:")) return AgentOption{kJavaAgents, false, std::string(argument)};
  const bool is_path = take("-agentpath:");
  if (!is_path && !take("-agentlib:") && !take("-Xrun")) return std::nullopt;
  const std::size_t end = argument.find_first_of(is_path ? "=" : "=:");
  if (end == std::string_view::npos) return AgentOption{std::string(argument), is_path, std::nullopt};
  return AgentOption{std::string(argument.substr(0, end)), is_path, std::string(argument.substr(end + 1))};
}

/// Nothing if the command line does not say.
std::optional<bool> allows_dynamic_agents() {
  std::optional<bool> allows;
  for (const std::string& argument : options().arguments) {
    if (argument.starts_with("-XX:") && argument.ends_with("EnableDynamicAgentLoading")) allows = argument[4] == '+';
  }
  return allows;
}

/// The libraries of the agents that have started.
std::vector<void*> agent_libraries GW_GUARDED_BY(settings_lock);

using StartFunction = jint(JavaVM*, char*, void*);

void* open_library(const AgentOption& option) {
  const std::string file = option.is_path ? option.library : format("lib{}.so", option.library);
  void* library = option.is_path ? nullptr : dlopen(format("{}/lib/{}", options().java_home, file).c_str(), RTLD_LAZY);
  if (library == nullptr) library = dlopen(file.c_str(), RTLD_LAZY);
  if (library == nullptr) {
    throw std::runtime_error(format("Could not find agent library {} {}, with error: {}", option.library,
                                    option.is_path ? "in absolute path" : "on the library path", dlerror()));
  }
  return library;
}

/// Returns what the library's function of this name does. The caller is in native code.
jint start_agent(const AgentOption& option, const char* function) {
  void* library = open_library(option);
  auto* start = reinterpret_cast<StartFunction*>(dlsym(library, function));
  if (start == nullptr) {
    dlclose(library);
    throw std::runtime_error(format("Could not find {} function in the agent library: {}", function, option.library));
  }
  classlib::add_agent_library(library);
  // The agent may write to its options, and keep them.
  const jint result = start(classlib::java_vm(), option.options ? strdup(option.options->c_str()) : nullptr, nullptr);
  const Locked locked(settings_lock);
  if (result == JNI_OK) agent_libraries.push_back(library);
  return result;
}

jint attach_agent(const AgentOption& option) {
  if (allows_dynamic_agents() == false) {
    throw std::runtime_error(
        "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.");
  }
  const bool is_java = option.library == kJavaAgents && !option.is_path;
  if (is_java) load_module.call(vm::Handle(vm::make_string("java.instrument")));
  if (!is_java && !allows_dynamic_agents()) {  // java.instrument prints its own.
    print_error_line(format("WARNING: A JVM TI agent has been loaded dynamically ({})", option.library));
    print_error_line("WARNING: Run with -XX:+EnableDynamicAgentLoading to hide this warning");
  }
  const CallbackScope frame(IfThrown::kDrop);
  const vm::NativeScope native;
  return start_agent(option, "Agent_OnAttach");
}

std::string load_by_command(std::string_view text) {
  classlib::Arguments arguments(text);
  AgentOption agent{arguments.take_next("library path"), true, arguments.take_optional()};
  arguments.finish();
  if (agent.library.ends_with(".jar")) {
    agent = {kJavaAgents, false, agent.options ? format("{}={}", agent.library, *agent.options) : agent.library};
  }
  return format("return code: {}\n", attach_agent(agent));
}

std::string dump_by_command() {
  publish([] { return vm::DumpRequested{}; });
  return "";
}

void on_exit(const vm::VmExiting& /*event*/) {
  if (vm_phase == Phase::kLive) {
    const classlib::RunningScope running;
    const vm::HandleScope scope;
    for_each_env(report_freed_objects);
    post<jvmtiEventVMDeath>(JVMTI_EVENT_VM_DEATH, kJni);
  }
  vm_phase = Phase::kDead;
  update_listeners();
  std::vector<void*> libraries;
  {
    const Locked locked(settings_lock);
    libraries = agent_libraries;
  }
  for (void* library : libraries) {
    if (void* unload = dlsym(library, "Agent_OnUnload"))
      reinterpret_cast<void (*)(JavaVM*)>(unload)(classlib::java_vm());
  }
}

jint make_env(void** result, jint version) {
  const int major = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
  const int minor = (version & JVMTI_VERSION_MASK_MINOR) >> JVMTI_VERSION_SHIFT_MINOR;
  constexpr int kNewest = (jint{JVMTI_VERSION} & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
  const bool is_known = major == 1 ? minor <= 2 : major >= 9 && major <= kNewest;
  if ((version & JVMTI_VERSION_MASK_INTERFACE_TYPE) != JVMTI_VERSION_INTERFACE_JVMTI || !is_known) return JNI_EVERSION;
  const bool is_live = vm_phase == Phase::kLive && vm::Thread::current_or_null() != nullptr;
  if (vm_phase != Phase::kOnLoad && !is_live) return JNI_EDETACHED;
  static std::once_flag subscribed;
  std::call_once(subscribed, listen_for_good);
  *result = static_cast<jvmtiEnv*>(new Env());
  return JNI_OK;
}

void post_vm_start(bool is_early) {
  for_each_env([&](Env& env) {
    if (env.can(Capability::kEarlyVmStart) != is_early || !listens(env, JVMTI_EVENT_VM_START)) return;
    call_back<jvmtiEventVMStart>(env, JVMTI_EVENT_VM_START, kJni);
  });
}

}  // namespace

GW_EXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad() { return static_cast<jboolean>(!allows_dynamic_agents()); }

void load_agents() {
  classlib::set_tool_interface(make_env);
  classlib::set_agent_loader([](std::string_view library, bool is_path, std::string_view agent_options) {
    return attach_agent({std::string(library), is_path, std::string(agent_options)});
  });
  vm::register_command({"JVMTI.agent_load", "Loads an agent.\n<library or jar> [options]", load_by_command});
  vm::register_command(
      {"JVMTI.data_dump", "Asks agents to write their data.", classlib::without_arguments<dump_by_command>});
  Channel<vm::VmExiting>::subscribe(on_exit);
  for (const std::string& argument : options().arguments) {
    const std::optional<AgentOption> agent = agent_in(argument);
    if (agent && start_agent(*agent, "Agent_OnLoad") != JNI_OK) {
      throw std::runtime_error(format("agent library failed Agent_OnLoad: {}", agent->library));
    }
  }
  vm_phase = Phase::kPrimordial;
}

void core_library_started() {
  vm_phase = Phase::kEarlyStart;
  post_vm_start(true);
}

void module_system_started() {
  vm_phase = Phase::kStart;
  post_vm_start(false);
}

void vm_initialized() {
  vm_phase = Phase::kLive;
  update_listeners();
  for_each_env(report_generated_code);
  if (is_wanted(events_of(JVMTI_EVENT_COMPILED_METHOD_LOAD))) wake_background_thread();
  post<jvmtiEventVMInit>(JVMTI_EVENT_VM_INIT, kJni, kThread);
  post<jvmtiEventThreadStart>(JVMTI_EVENT_THREAD_START, kJni, kThread);
}

}  // namespace godwit::jvmti

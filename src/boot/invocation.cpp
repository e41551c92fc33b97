// The three functions that a launcher looks up in libjvm.so.
#include "classlib/jni/invocation.h"

#include <atomic>
#include <system_error>

#include "base/process.h"
#include "base/text/format.h"
#include "boot/boot.h"
#include "boot/command_line.h"
#include "boot/option_table.h"
#include "classlib/jni/entry.h"

namespace godwit::boot {
namespace {

/// A process has one VM in its life.
enum class Stage : std::uint8_t { kUnused, kStarting, kLive, kEnding, kDestroyed };

std::atomic<Stage> stage = Stage::kUnused;

/// The start of the arguments of JNI 1.1, through which the launcher still asks for the size of the main stack.
struct OldInitArgs {
  jint version;
  char** properties;
  jint check_source;
  jint native_stack_size;
  jint java_stack_size;
};

bool is_supported_version(jint version) { return version >= JNI_VERSION_1_2 && version <= JNI_VERSION_24; }

void add_options_from(const char* variable, std::vector<std::string>& arguments) {
  const std::string text = environment_variable(variable);
  if (text.empty()) return;
  print_error_line(format("Picked up {}: {}", variable, text));
  for (std::string& word : split_options(text)) arguments.push_back(std::move(word));
}

/// Returns whether the option is one of those that carry a function.
bool take_hook(const JavaVMOption& option) {
  const auto take = [&]<typename Function>(std::string_view name, Function*& hook) {
    if (name != option.optionString) return false;
    if (option.extraInfo != nullptr) hook = reinterpret_cast<Function*>(option.extraInfo);
    return true;
  };
  return take("vfprintf", process_hooks.print) || take("exit", process_hooks.exit) ||
         take("abort", process_hooks.abort);
}

void choose_options(const JavaVMInitArgs& given) {
  std::vector<std::string> passed;
  for (const JavaVMOption& option : std::span(given.options, given.nOptions)) {
    if (!take_hook(option)) passed.emplace_back(option.optionString);
  }
  std::vector<std::string> arguments;
  add_options_from("JAVA_TOOL_OPTIONS", arguments);
  arguments.insert(arguments.end(), passed.begin(), passed.end());
  add_options_from("_JAVA_OPTIONS", arguments);
  const Host host = inspect_host();
  CommandLine line = parse_command_line(arguments, host, given.ignoreUnrecognized != JNI_FALSE);
  for (const std::string& notice : line.notices) print_error_line(notice);
  if (line.wants_help) {
    print_text(stdout, option_help());
    exit_process(0);
  }
  if (!(line.options.load_barrier && line.options.store_barrier) && !line.options.use_epsilon_gc) {
    throw BadOption("Switching a barrier off needs -XX:+UseEpsilonGC, since the collector relies on both");
  }
  if (line.options.print_flags) {
    static_cast<void>(std::fputs(final_flags(line, parse_command_line({}, host, false)).c_str(), stdout));
    static_cast<void>(std::fflush(stdout));
  }
  chosen_options = std::move(line.options);
}

[[noreturn]] void give_up(std::FILE* stream, const std::exception& error, std::string_view advice = "") {
  print_text(stream, format("Error occurred during initialization of VM\n{}{}\n", error.what(), advice));
  abandon_process(1);
}

jint destroy() {
  Stage expected = Stage::kLive;
  if (!stage.compare_exchange_strong(expected, Stage::kEnding)) return JNI_ERR;
  destroy_vm();
  stage = Stage::kDestroyed;
  return JNI_OK;
}

}  // namespace

GW_EXPORT jint JNI_GetDefaultJavaVMInitArgs(void* arguments) {
  auto& old = *static_cast<OldInitArgs*>(arguments);
  if (old.version == JNI_VERSION_1_1) {
    old.java_stack_size = static_cast<jint>(Options{}.thread_stack_size + vm::Thread::kStackReserve);
  }
  return is_supported_version(old.version) ? JNI_OK : JNI_EVERSION;
}

GW_EXPORT jint JNI_CreateJavaVM(JavaVM** java_vm, void** env, void* arguments) {
  const auto& given = *static_cast<const JavaVMInitArgs*>(arguments);
  if (!is_supported_version(given.version)) return JNI_EVERSION;
  Stage expected = Stage::kUnused;
  if (!stage.compare_exchange_strong(expected, Stage::kStarting)) return JNI_EEXIST;
  try {
    choose_options(given);
    classlib::set_destroy_hook(destroy);
    start_vm();
  } catch (const ImpossibleHeap& error) {
    give_up(stdout, error);  // Where HotSpot says it.
  } catch (const BadOption& error) {
    print_error_line(error.what());
    stage = Stage::kUnused;
    return JNI_EINVAL;
  } catch (const std::system_error& error) {
    const bool lacks_room = error.code() == std::errc::not_enough_memory;
    give_up(stderr, error, lacks_room ? ". Raise `ulimit -v`, or lower -Xmx or -XX:ReservedCodeCacheSize." : "");
  } catch (const std::runtime_error& error) {
    give_up(stderr, error);  // Half a VM cannot be taken apart again.
  }
  *java_vm = classlib::java_vm();
  *env = classlib::current_env();
  stage = Stage::kLive;
  return JNI_OK;
}

GW_EXPORT jint JNI_GetCreatedJavaVMs(JavaVM** found, jsize capacity, jsize* count) {
  const bool exists = stage != Stage::kUnused && stage != Stage::kDestroyed;
  if (exists && capacity > 0) *found = classlib::java_vm();
  if (count != nullptr) *count = exists ? 1 : 0;
  return JNI_OK;
}

}  // namespace godwit::boot

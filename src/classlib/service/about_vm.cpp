#include "classlib/service/about_vm.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/options.h"
#include "base/text/format.h"

namespace godwit::classlib {
namespace {

const Nanos kLoadedAt = monotonic_now();
const Nanos kLoadedAtWallTime = wall_clock_now();

}  // namespace

Nanos start_time() { return kLoadedAt; }
Nanos start_wall_time() { return kLoadedAtWallTime; }

std::string launch_property(std::string_view name) {
  std::string last;
  for (const auto& [key, value] : options().properties) {
    if (key == name) last = value;
  }
  return last;
}

std::string vm_arguments() {
  std::string text;
  for (const std::string& argument : options().arguments) text += (text.empty() ? "" : " ") + argument;
  return text;
}

std::string local_time_text() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %T", localtime_r(&now, &parts))};
}

std::string Flag::as_option() const {
  if (const bool* is_on = std::get_if<bool>(&value)) return format("-XX:{}{}", *is_on ? '+' : '-', name);
  return format("-XX:{}={}", name, std::get<std::int64_t>(value));
}

bool Flag::is_on_command_line() const {
  const std::string option = as_option();
  const std::string prefix = format("-XX:{}=", name);
  return std::ranges::any_of(options().arguments, [&](const std::string& argument) {
    return argument == option || argument.starts_with(prefix) ||
           (name == "MaxHeapSize" && argument.starts_with("-Xmx"));
  });
}

std::vector<Flag> flags() {
  const Options& chosen = options();
  const auto number = [](std::size_t value) { return static_cast<std::int64_t>(value); };
  return {
      {"ActiveProcessorCount", number(chosen.processors)},
      {"BackgroundCompilation", chosen.background_compilation},
      {"CompactStrings", true},
      {"CompileThreshold", number(chosen.compile_threshold)},
      {"DisableExplicitGC", !chosen.explicit_gc},
      {"InitialHeapSize", number(chosen.initial_heap_size)},
      {"MaxDirectMemorySize", std::strtoll(launch_property("sun.nio.MaxDirectMemorySize").c_str(), nullptr, 10)},
      {"MaxHeapSize", number(chosen.max_heap_size)},
      {"ObjectAlignmentInBytes", number(kWordSize)},
      {"ReservedCodeCacheSize", number(chosen.code_cache_size)},
      {"ThreadStackSize", number(chosen.thread_stack_size / kKiB)},
      {"UseCompactObjectHeaders", true},
      {"UseCompressedClassPointers", true},
      {"UseCompressedOops", false},
      {"UseEpsilonGC", chosen.use_epsilon_gc},
  };
}

}  // namespace godwit::classlib

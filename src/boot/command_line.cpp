#include "boot/command_line.h"

#include <algorithm>
#include <optional>

#include "base/text/format.h"
#include "base/text/words.h"
#include "boot/option_table.h"

namespace godwit::boot {
namespace {

constexpr std::string_view kFlagPrefix = "-XX:";

/// The argument's value, if it matches the pattern.
std::optional<std::string_view> match(std::string_view pattern, std::string_view argument) {
  const std::size_t sign = kFlagPrefix.size();
  if (pattern.starts_with("-XX:+") && argument.starts_with(kFlagPrefix) && argument.size() > sign) {
    const bool has_sign = argument[sign] == '+' || argument[sign] == '-';
    if (has_sign && argument.substr(sign + 1) == pattern.substr(sign + 1)) return argument.substr(sign, 1);
    return std::nullopt;
  }
  const std::string_view name = pattern.substr(0, pattern.find('<'));
  if (name == pattern ? argument != name : !argument.starts_with(name)) return std::nullopt;
  return argument.substr(name.size());
}

bool try_apply(CommandLine& line, std::string_view argument) {
  for (const OptionRow& row : option_table()) {
    if (const auto value = match(row.pattern, argument)) {
      row.apply(line, {argument, *value});
      return true;
    }
  }
  if (!is_foreign_tuning_option(argument)) return false;
  line.notices.push_back(format("Godwit: ignoring {}, which has no meaning in this VM", argument));
  return true;
}

[[noreturn]] void refuse(std::string_view argument) {
  if (!argument.starts_with(kFlagPrefix)) throw BadOption(format("Unrecognized option: {}", argument));
  throw BadOption(format("Unrecognized VM option '{}'", flag_in(argument)));
}

/// What the launcher adds to say what it is running is not among the user's arguments.
bool is_from_launcher(std::string_view argument) {
  return argument.starts_with("-Djava.class.path") || argument.starts_with("-Dsun.java.command") ||
         argument.starts_with("-Dsun.java.launcher");
}

void choose_heap_size(CommandLine& line, const Host& host) {
  Options& options = line.options;
  if (options.max_heap_size == 0) {
    // The collector reserves a little over four times the heap, and the program needs address space too.
    const std::size_t memory = std::min(host.memory, host.address_space / 4);
    const auto share = static_cast<std::size_t>(static_cast<double>(memory) * line.max_heap_percentage / 100);
    options.max_heap_size = std::max(align_down(share, 2 * kMiB), options.initial_heap_size);
  }
  if (options.max_heap_size < 2 * kMiB) throw ImpossibleHeap("Too small maximum heap");
  if (options.initial_heap_size > options.max_heap_size) {
    throw ImpossibleHeap("Initial heap size set to a larger value than the maximum heap size");
  }
}

std::string_view name_of(ExecutionMode mode) {
  switch (mode) {
    case ExecutionMode::kInterpreted: return "interpreted mode";
    case ExecutionMode::kCompiled: return "compiled mode";
    case ExecutionMode::kMixed: break;
  }
  return "mixed mode";
}

/// Of two values for one name the later counts, so the user's go between the defaults and the facts.
void add_own_properties(Options& options, const Host& host) {
  auto& properties = options.properties;
  options.java_home = host.java_home;
  for (const auto& [name, value] : properties) {
    if (name == "java.home") options.java_home = value;
  }
  const std::string library_path = host.library_path.empty() ? "" : host.library_path + ':';
  properties.insert(properties.begin(),
                    {{"java.home", options.java_home},
                     {"java.class.path", ""},
                     {"java.library.path", library_path + "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"},
                     {"sun.boot.library.path", options.java_home + "/lib"}});
  properties.insert(properties.end(), {{"java.vm.name", "Godwit"},
                                       {"java.vm.vendor", "Godwit"},
                                       {"java.vm.version", "25+0-godwit-" GODWIT_VERSION},
                                       {"java.vm.info", std::string(name_of(options.execution_mode))},
                                       {"java.vm.specification.name", "Java Virtual Machine Specification"},
                                       {"java.vm.specification.vendor", "Oracle Corporation"},
                                       {"java.vm.specification.version", "25"},
                                       {"jdk.debug", "release"}});
  if (options.execution_mode != ExecutionMode::kInterpreted)
    properties.emplace_back("sun.management.compiler", "Godwit Compiler");
  if (!options.boot_class_path_append.empty()) {
    properties.emplace_back("jdk.boot.class.path.append", options.boot_class_path_append);
  }
}

}  // namespace

CommandLine parse_command_line(std::span<const std::string> arguments, const Host& host, bool ignore_unrecognized) {
  CommandLine line;
  line.options.processors = host.processors;
  line.options.is_limited_by_container = host.is_limited;
  const bool ignore_all = std::ranges::contains(arguments, "-XX:+IgnoreUnrecognizedVMOptions");
  for (const std::string& argument : arguments) {
    // JNI lets an embedder ask this only for options that are not standard.
    const bool may_ignore = ignore_all || (ignore_unrecognized && (argument.starts_with("-X") || argument[0] == '_'));
    if (!try_apply(line, argument) && !may_ignore) refuse(argument);
    if (!is_from_launcher(argument)) line.options.arguments.push_back(argument);
  }
  choose_heap_size(line, host);
  add_own_properties(line.options, host);
  return line;
}

std::vector<std::string> split_options(std::string_view text) {
  std::optional<std::vector<std::string>> words = split_words(text);
  if (!words) throw BadOption(format("Unmatched quote in {}", text));
  return *std::move(words);
}

}  // namespace godwit::boot

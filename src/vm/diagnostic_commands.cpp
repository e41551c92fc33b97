#include "vm/diagnostic_commands.h"

#include <algorithm>
#include <map>

#include "base/fatal.h"
#include "base/text/format.h"

namespace godwit::vm {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

std::map<std::string_view, DiagnosticCommand> commands;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

const DiagnosticCommand& command_named(std::string_view name) {
  const auto found = commands.find(name);
  if (found == commands.end()) throw CommandError(format("Unknown diagnostic command '{}'. Try 'help'.", name));
  return found->second;
}

std::string help(std::string_view name) {
  if (!name.empty() && name != "help") return format("{}\n{}\n", name, command_named(name).summary);
  std::string text = "The following commands are available:\n";
  for (const auto& [known, command] : commands) text += format("{}\n", known);
  return text + "help\n\nFor more information about a specific command use 'help <command>'.\n";
}

}  // namespace

void register_command(const DiagnosticCommand& command) { GW_CHECK(commands.emplace(command.name, command).second); }

std::vector<DiagnosticCommand> all_commands() {
  std::vector<DiagnosticCommand> all;
  all.reserve(commands.size());
  for (const auto& [name, command] : commands) all.push_back(command);
  return all;
}

std::string run_command(std::string_view line) {
  line = trimmed(line);
  const std::string_view name = line.substr(0, line.find_first_of(kSpace));
  const std::string_view arguments = trimmed(line.substr(name.size()));
  return name == "help" ? help(arguments) : command_named(name).run(arguments);
}

}  // namespace godwit::vm

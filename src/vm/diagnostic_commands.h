// The commands that jcmd can send. Each part of the VM registers its own, and the attach listener runs them.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace godwit::vm {

/// A command that is unknown, is wrongly given or has failed. The user reads the message.
struct CommandError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct DiagnosticCommand {
  std::string_view name;     // A literal, as is the next: "GC.run".
  std::string_view summary;  // For `help <name>`: what it does, then perhaps its arguments on further lines.
  /// Gets what follows the name, trimmed, and returns what jcmd prints. It runs in a daemon Java thread, in the running
  /// state, with no lock held, and may block in a BlockedScope. It reports failure with any std::runtime_error.
  std::string (*run)(std::string_view arguments);
};

/// While the VM boots, before any other thread can run a command.
void register_command(const DiagnosticCommand& command);

/// In the order of their names.
std::vector<DiagnosticCommand> all_commands();

/// Runs a line such as "Thread.print -l", or "help". Throws as the command does, and JavaException.
std::string run_command(std::string_view line);

}  // namespace godwit::vm

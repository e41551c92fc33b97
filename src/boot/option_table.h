// Every option, declared once. Parsing and the help listing both read this table.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "boot/command_line.h"

namespace godwit::boot {

/// One argument, as the row that matches it sees it.
struct Argument {
  std::string_view whole;
  /// What follows the row's name. For a switch, "+" or "-".
  std::string_view value;
};

/// What a flag has come to, with the name that HotSpot gives its type.
struct FlagValue {
  std::string_view type;
  std::string text;
};

struct Action {
  using Apply = void (*)(CommandLine& line, Argument argument);
  using Show = FlagValue (*)(const CommandLine& line);

  // Not explicit, since most rows name only a function.
  constexpr Action(Apply applier, Show shower = nullptr) : read(applier), show(shower) {}

  void operator()(CommandLine& line, Argument argument) const { read(line, argument); }

  Apply read;
  Show show;  // For -XX:+PrintFlagsFinal. Null if the option is no flag with a value.
};

struct OptionRow {
  /// As help shows it. It matches exactly, but for two things: from a '<' on it matches any value, and after "-XX:"
  /// a '+' stands for either sign.
  std::string_view pattern;
  Action apply;
  /// Empty for a synonym or for what only a launcher passes.
  std::string_view help = {};
};

/// The first row that matches applies.
std::span<const OptionRow> option_table();

/// Whether it is one of HotSpot's options that tune what Godwit does not have.
bool is_foreign_tuning_option(std::string_view argument);

/// A -XX option without that prefix and its sign: "Name" or "Name=value".
std::string_view flag_in(std::string_view argument);

std::string option_help();

/// What -XX:+PrintFlagsFinal prints, in HotSpot's columns. `plain` is the outcome of an empty command line.
std::string final_flags(const CommandLine& line, const CommandLine& plain);

}  // namespace godwit::boot

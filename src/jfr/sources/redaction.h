// Keeps secrets on the command line and in the environment out of recordings, which get passed around.
//
// A secret is what follows a name that suggests one ("-Ddb.password=x", "--token x", "?apiKey=x"), or the password in a
// URL. In doubt, too much is hidden.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace godwit::jfr {

/// Joins the arguments with spaces.
std::string redact_arguments(std::span<const std::string> arguments);

/// For arguments that are joined already. A secret may have had spaces in it, so it lasts until the next option.
std::string redact_command(std::string_view command);

/// Of a variable or a property. Whatever its name, the value may hold arguments, as JAVA_TOOL_OPTIONS does.
std::string redact_value(std::string_view name, std::string_view value);

}  // namespace godwit::jfr

// Keeps secrets on the command line out of recordings, which get passed around.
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

}  // namespace godwit::jfr

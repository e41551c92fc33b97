// A request on the attach socket, in version 1 of the protocol: "1", an operation and three arguments, each ended by a
// zero byte. The reply is a status on a line of its own, 0 for success, and then text.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace godwit::classlib {

struct AttachRequest {
  static constexpr std::size_t kMaxSize = 1 << 16;

  std::string operation;
  std::array<std::string, 3> arguments;
};

/// Nothing if more bytes must come. Throws std::runtime_error if no more could make it a request.
std::optional<AttachRequest> parse_attach_request(std::string_view bytes);

}  // namespace godwit::classlib

#include "classlib/service/attach_request.h"

#include <stdexcept>
#include <vector>

#include "base/text/format.h"

namespace godwit::classlib {

std::optional<AttachRequest> parse_attach_request(std::string_view bytes) {
  constexpr std::size_t kFieldCount = 5;
  if (bytes.size() > AttachRequest::kMaxSize) {
    throw std::runtime_error(format("An attach request may have at most {} bytes", AttachRequest::kMaxSize));
  }
  std::vector<std::string> fields;
  for (std::size_t end = bytes.find('\0'); end != std::string_view::npos; end = bytes.find('\0')) {
    fields.emplace_back(bytes.substr(0, end));
    bytes.remove_prefix(end + 1);
    if (fields[0] != "1") throw std::runtime_error("Godwit speaks only version 1 of the attach protocol");
    if (fields.size() == kFieldCount) return AttachRequest{fields[1], {fields[2], fields[3], fields[4]}};
  }
  return std::nullopt;
}

}  // namespace godwit::classlib

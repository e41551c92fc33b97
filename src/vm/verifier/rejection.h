// How the verifier's parts refuse a method. `verify` adds the place and turns it into a Java error.
#pragma once

#include <string>

#include "base/text/format.h"
#include "vm/objects/exceptions.h"

namespace godwit::vm::verifier {

struct Rejection {
  ErrorName error;
  std::string reason;
  bool is_final = false;  // Even a class of version 50 gets no second chance.
};

template <typename... Args>
[[noreturn]] void reject(std::format_string<Args...> pattern, Args&&... arguments) {
  throw Rejection{errors::kVerify, format(pattern, std::forward<Args>(arguments)...)};
}

[[noreturn]] inline void reject_format(std::string_view reason) {
  throw Rejection{errors::kClassFormat, std::string(reason)};
}

}  // namespace godwit::vm::verifier

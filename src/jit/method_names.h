// Methods as options and listings name them: java.lang.String::indexOf.
#pragma once

#include <span>
#include <string>

#include "vm/classes/member.h"

namespace godwit::jit {

std::string name_of(const vm::Method& method);

/// In a pattern, * stands for any text.
bool is_named_by(std::span<const std::string> patterns, const vm::Method& method);

}  // namespace godwit::jit

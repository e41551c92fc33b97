// How a method uses monitors, read from its code.
//
// A method must leave a thread with the monitors that it found (JVMS 2.11.10). Compilers see to that, so nothing is
// checked when a method returns. The rare method whose code may break the rule runs inside a check instead.
#pragma once

#include <climits>
#include <vector>

#include "vm/code/body.h"

namespace godwit::vm {

inline constexpr int kUnreached = INT_MAX;

/// The fewest monitors that the method holds before each operation.
std::vector<int> monitor_counts(const RegisterCode& code, bool with_handlers);

bool may_lock_unevenly(const RegisterCode& code);

/// Returns the body for such a method. It puts right what the method left, and throws IllegalMonitorStateException.
NativeBody check_locking_of(Method& method);

}  // namespace godwit::vm

// The fields of java.lang.Throwable that the VM uses.
#pragma once

#include "vm/objects/known.h"

namespace godwit::vm::known {

inline constinit KnownField<Object*> throwable_message{"java/lang/Throwable", "detailMessage"};
inline constinit KnownField<Object*> throwable_cause{"java/lang/Throwable", "cause"};
/// See backtrace.h for these two.
inline constinit KnownField<Object*> throwable_backtrace{"java/lang/Throwable", "backtrace"};
inline constinit KnownField<std::int32_t> throwable_depth{"java/lang/Throwable", "depth"};

}  // namespace godwit::vm::known

// Ends the process when the VM's own invariants are broken. A user's mistake is never reported this way.
#pragma once

#include <string_view>

namespace godwit {

#ifdef NDEBUG
inline constexpr bool kDebugBuild = false;
#else
inline constexpr bool kDebugBuild = true;
#endif

[[noreturn]] void fatal(std::string_view message);
[[noreturn]] void check_failed(const char* condition, const char* file, int line);

}  // namespace godwit

/// Checked in every build.
#define GW_CHECK(condition) \
  (__builtin_expect(static_cast<bool>(condition), 1) ? void() : ::godwit::check_failed(#condition, __FILE__, __LINE__))

/// Checked in debug builds.
#define GW_ASSERT(condition) (::godwit::kDebugBuild ? GW_CHECK(condition) : void())

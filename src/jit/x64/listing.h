// Machine code as text, for -XX:PrintCode.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace godwit::jit {

/// Stands for the frame's size in the code until that is known.
inline constexpr std::int32_t kUnknownFrameBytes = INT32_MAX;

/// Turns the assembler's log into the order of the code, with the rare paths last, stubs named and no idle labels.
std::string tidy_listing(std::string_view log, std::uint32_t frame_bytes);

}  // namespace godwit::jit

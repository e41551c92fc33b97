// Steps over a load, a store or an atomic update that has faulted.
#pragma once

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/bits.h"

namespace godwit::vm {

/// The length of an instruction such as the templates emit for Unsafe's accesses, or 0 for any other.
inline std::size_t length_of_access(const std::uint8_t* start) {
  constexpr auto kPrefixes = std::to_array<std::uint8_t>({0x66, 0xF0, 0xF2, 0xF3});
  // movsxd, xchg and mov, then those with an immediate.
  constexpr auto kShort = std::to_array<std::uint8_t>({0x63, 0x86, 0x87, 0x88, 0x89, 0x8A, 0x8B, 0xC6, 0xC7});
  // After 0x0F: the moves of floats, cmpxchg, movzx, movsx and xadd.
  constexpr auto kLong =
      std::to_array<std::uint8_t>({0x10, 0x11, 0x6E, 0x7E, 0xD6, 0xB0, 0xB1, 0xB6, 0xB7, 0xBE, 0xBF, 0xC0, 0xC1});
  const std::uint8_t* next = start;
  bool is_16_bit = false;
  while (std::ranges::contains(kPrefixes, *next)) is_16_bit |= *next++ == 0x66;
  if ((*next & 0xF0) == 0x40) ++next;  // REX
  const bool is_long = *next == 0x0F;
  const std::uint8_t opcode = is_long ? *++next : *next;
  if ((is_long ? std::ranges::count(kLong, opcode) : std::ranges::count(kShort, opcode)) == 0) return 0;

  const unsigned mode = next[1] >> 6U;
  const bool has_index = (next[1] & 7U) == 4;
  const unsigned base = next[has_index ? 2 : 1] & 7U;
  next += has_index ? 3 : 2;
  if (mode == 1) next += 1;
  if (mode == 2 || (mode == 0 && base == 5)) next += 4;
  if (opcode == 0xC6) next += 1;
  if (opcode == 0xC7) next += is_16_bit ? 2 : 4;
  return next - start;
}

/// A load leaves its register as it was. A compare-and-set seems to succeed, so that a loop around it ends.
inline bool skip_access(ucontext_t& context) {
  constexpr greg_t kZeroFlag = 0x40;
  auto& registers = context.uc_mcontext.gregs;
  const auto* instruction = pointer_to<const std::uint8_t>(registers[REG_RIP]);
  const std::size_t length = length_of_access(instruction);
  if (*instruction == 0xF0) registers[REG_EFL] |= kZeroFlag;
  registers[REG_RIP] += static_cast<greg_t>(length);
  return length != 0;
}

}  // namespace godwit::vm

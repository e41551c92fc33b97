// The little that the VM itself must know about x86-64.
#pragma once

#include <ucontext.h>

#include <array>
#include <atomic>
#include <cstring>

#include "base/bits.h"

namespace godwit::vm {

struct InterruptedState {
  Address pc;
  Word* sp;
  Address interpreter_op;  // Means something only in the interpreter.
};

inline InterruptedState state_of(const ucontext_t& context) {
  const auto& registers = context.uc_mcontext.gregs;
  return {static_cast<Address>(registers[REG_RIP]), pointer_to<Word>(registers[REG_RSP]),
          static_cast<Address>(registers[REG_R14])};
}

inline bool is_return_instruction(Address pc) { return *pointer_to<std::uint8_t>(pc) == 0xC3; }

// In compiled code a no-op of five bytes follows each call. The last two are free, and say how many words lie from the
// call's return address to the next. So a stack can be captured with no look at any table.
inline constexpr std::array<std::uint8_t, 5> kNoOp{0x0F, 0x1F, 0x44, 0x00, 0x00};
inline constexpr std::size_t kStepOffset = 3;

inline void set_step(Address no_op, std::uint16_t words) {
  std::memcpy(pointer_to<void>(no_op + kStepOffset), &words, sizeof words);
}

/// 0 if anything else stands there, or the no-op has been patched.
inline std::size_t step_at(Address return_address) {
  const auto* code = pointer_to<const volatile std::uint8_t>(return_address);
  if (code[0] != kNoOp[0] || code[1] != kNoOp[1] || code[2] != kNoOp[2]) return 0;
  const std::size_t words = code[kStepOffset] | code[kStepOffset + 1] << 8U;
  // A thread in native code takes samples even during a pause, which patches the first byte first.
  return code[0] == kNoOp[0] ? words : 0;
}

/// Overwrites a no-op, which no thread is executing.
inline void patch_to_call(Address place, Address target) {
  const auto distance = static_cast<std::int32_t>(target - (place + kNoOp.size()));
  *pointer_to<std::uint8_t>(place) = 0xE8;
  std::atomic_signal_fence(std::memory_order_release);  // The processor keeps stores in order.
  std::memcpy(pointer_to<void>(place + 1), &distance, sizeof distance);
}

}  // namespace godwit::vm

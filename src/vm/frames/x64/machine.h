// The little that the VM itself must know about x86-64.
#pragma once

#include <ucontext.h>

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

/// Overwrites five bytes, which no thread is executing.
inline void patch_to_call(Address place, Address target) {
  const auto distance = static_cast<std::int32_t>(target - (place + 5));
  *pointer_to<std::uint8_t>(place) = 0xE8;
  std::memcpy(pointer_to<void>(place + 1), &distance, sizeof distance);
}

}  // namespace godwit::vm

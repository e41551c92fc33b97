// Which calls are inlined.
#pragma once

#include <cstdint>

#include "vm/classes/member.h"

namespace godwit::jit {

/// Deoptimisation makes no check for overflow, so the frames that it builds must fit in the stack's reserve.
inline constexpr std::uint32_t kLargestFrameBytes = 24 * kKiB;

struct CallContext {
  std::uint32_t nodes_so_far;
  /// Of the interpreted frames that the caller stands for.
  std::uint32_t frame_bytes;
  /// Callers that are inlined, without those that had to be.
  int depth;
  bool is_cold;
  bool is_in_loop;
  /// All callers, and those among them that are the callee.
  int frames = 0;
  int recursions = 0;
};

/// If so, the callee has a body. No safepoint.
bool is_worth_inlining(vm::Method& callee, const CallContext& context);

}  // namespace godwit::jit

// The Java frames of a thread that a signal has stopped at any instruction.
//
// The signal's handler, in that thread, may call the functions that take a context. They take no lock, allocate nothing
// and pass no barrier.
#pragma once

#include <ucontext.h>

#include "vm/frames/stack_walker.h"

namespace godwit::vm {

inline constexpr std::uint32_t kUnknownDepth = UINT32_MAX;

/// For stubs and prologues, which have no whole frame: from `begin` on, the return address lies `depth` words above the
/// stack pointer. Called in the order of the addresses, before any Java code runs.
void note_frameless_code(Address begin, std::uint32_t depth);

struct Interruption {
  /// The frame whose own code was running, unless a stub or C++ was. Its `pc` is inside the instruction that was next,
  /// or just past it, as a return address is for its call.
  std::optional<Frame> running;
  /// If that frame is interpreted: the operation that it was at.
  const Op* op = nullptr;
  /// The place of the return address into the other frames. Null if no walk can be made.
  Word* link = nullptr;
  /// Whether the walk may follow a reference to frozen frames.
  bool may_read_heap = true;
};

Interruption interruption_of(const Thread& thread, const ucontext_t& context);

/// For a frame of compiled code at a return address, or at the `pc` of a running frame. Innermost first; returns false
/// as soon as `visit` does.
bool for_each_activation_at(Address pc, FunctionRef<bool(const Activation&)> visit);

}  // namespace godwit::vm

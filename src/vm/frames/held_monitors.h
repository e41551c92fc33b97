// Which frame holds which monitor.
//
// A lock stack does not say, since that would slow every `monitorenter`. But the code does: the number of monitors that
// a method holds is known at each of its instructions, and frames take their entries in turn.
#pragma once

#include <vector>

#include "vm/objects/backtrace.h"

namespace godwit::vm {

/// For each of `entry_count` entries of a lock stack, oldest first, the index of its frame in `frames`, which are all
/// of the thread's, innermost first. It is -1 where that cannot be told, as after JNI's MonitorEnter. No safepoint.
std::vector<int> frames_of_monitors(std::span<const TraceEntry> frames, std::size_t entry_count);

}  // namespace godwit::vm

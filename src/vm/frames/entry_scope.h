// The bookkeeping around generated code that C++ calls.
#pragma once

#include "vm/threads/thread.h"

namespace godwit::vm {

/// The order of the stores is such that a signal handler never pairs an anchor with the wrong entry.
class EntryScope : Pinned {
 public:
  EntryScope(Thread& thread, MountedContinuation* continuation)
      : frames_(thread.frames), entry_{frames_.entry, frames_.anchor.load(std::memory_order_relaxed), continuation} {
    frames_.anchor.store(nullptr, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    frames_.entry = &entry_;
  }

  ~EntryScope() {
    frames_.entry = entry_.previous;
    frames_.anchor.store(entry_.anchor, std::memory_order_release);
  }

 private:
  JavaFrames& frames_;
  const JavaEntry entry_;
};

}  // namespace godwit::vm

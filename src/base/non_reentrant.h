// Marks the places that must not be entered again from within: the page allocator and the barriers' slow paths.
//
// Code that runs there, such as an event's listener, must not read the Java heap, take a ranked lock or reach a
// safepoint, since each of these can lead back to the same place. Debug builds check all three.
#pragma once

#include "base/bits.h"
#include "base/fatal.h"

namespace godwit {

class NonReentrantScope : Pinned {
 public:
  NonReentrantScope() {
    GW_ASSERT(!is_active_);
    is_active_ = true;
  }
  ~NonReentrantScope() { is_active_ = false; }

  static bool is_active() { return is_active_; }

 private:
  static inline thread_local bool is_active_ = false;
};

}  // namespace godwit

// A file in a shared folder that one thread makes while another may be ending the process.
#pragma once

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <string>

#include "base/bits.h"
#include "base/function_ref.h"

namespace godwit::classlib {

class TemporaryFile : Pinned {
 public:
  /// `make` is brief, and returns whether the file now exists. One thread calls this, perhaps more than once.
  bool create(const std::string& path, FunctionRef<bool(const std::string&)> make) {
    State seen = state_.load();
    if (seen == State::kRemoved || !state_.compare_exchange_strong(seen, State::kBeingMade)) return false;
    path_ = path;
    const bool exists = make(path);
    state_ = exists ? State::kPresent : State::kAbsent;
    return exists;
  }

  /// Safe in a signal handler.
  void remove_for_good() {
    State seen = State::kAbsent;
    while (!state_.compare_exchange_strong(seen, State::kRemoved)) {
      if (seen != State::kBeingMade) continue;
      sched_yield();
      seen = State::kPresent;
    }
    if (seen == State::kPresent) unlink(path_.c_str());
  }

 private:
  enum class State : std::uint8_t { kAbsent, kBeingMade, kPresent, kRemoved };

  std::atomic<State> state_ = State::kAbsent;
  std::string path_;
};

}  // namespace godwit::classlib

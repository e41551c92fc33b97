// Events that nothing causes: the writer commits them at an interval, or at the edges of a chunk.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "jfr/parameters.h"

namespace godwit::jfr {

class PeriodicEvents {
 public:
  /// `start` is when the recording began, on the monotonic clock. `parameters` outlives this object.
  PeriodicEvents(const Parameters& parameters, const std::string& destination, Nanos start);

  void begin_chunk() const;
  void end_chunk() const;

  /// Commits those whose interval has passed, and returns when the next one's will.
  Nanos run_due(Nanos now);

 private:
  struct Task {
    Period period;
    Nanos due;
    std::function<void()> commit;
  };

  std::vector<Task> tasks_;
};

/// The next time after `now` in the series that `due` and `interval` give. What was missed is not made up for.
inline Nanos next_due(Nanos due, Nanos interval, Nanos now) { return due + ((now - due) / interval + 1) * interval; }

}  // namespace godwit::jfr

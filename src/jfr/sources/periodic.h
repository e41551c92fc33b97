// Events that nothing causes: the writer commits them at an interval, or at the edges of a chunk.
//
// To add one, give it a period in the schema and a row in periodic.cpp. Its function runs in the writer, which is a
// safe vm::Thread; one that needs the heap opens a RunningScope.
#pragma once

#include <vector>

#include "jfr/events/settings.h"

namespace godwit::jfr {

class PeriodicEvents {
 public:
  PeriodicEvents();

  void configure(const Settings& settings);

  /// The events of a chunk's beginning become due.
  void begin_chunk();
  void end_chunk() const;

  /// Commits those that are due, and returns when the next will be.
  Nanos run_due(Nanos now);

 private:
  struct Schedule {
    Period period;  // Not set while the event is off.
    Nanos due = kNever;
    bool has_begun_chunk = false;
  };

  std::vector<Schedule> schedules_;  // By row.
};

/// The next time after `now` in the series that `due` and `interval` give. What was missed is not made up for.
inline Nanos next_due(Nanos due, Nanos interval, Nanos now) { return due + ((now - due) / interval + 1) * interval; }

}  // namespace godwit::jfr

// Events that nothing causes: the writer commits them at an interval, or at the edges of a chunk.
//
// To add one, give it a period in the schema and a row in periodic.cpp. Its function runs in the writer, which is a
// safe vm::Thread; one that needs the heap opens a RunningScope.
#pragma once

#include <utility>
#include <vector>

#include "jfr/events/settings.h"

namespace godwit::jfr {

class PeriodicEvents {
 public:
  PeriodicEvents();

  void configure(const Settings& settings);

  /// The events of a chunk's beginning become due.
  void begin_chunk();
  /// Commits those of them that need nothing of the VM, which may still be booting.
  void run_early();
  void end_chunk();

  /// Commits those that are due, and returns when the next will be. What was missed is not made up for.
  Nanos run_due(Nanos now);

 private:
  struct Schedule {
    Period period;  // Not set while the event is off.
    Nanos due = kNever;
    bool has_begun_chunk = false;

    bool take_beginning() { return period.at_chunk_begin && !std::exchange(has_begun_chunk, true); }
  };

  std::vector<Schedule> schedules_;  // By row.
};

}  // namespace godwit::jfr

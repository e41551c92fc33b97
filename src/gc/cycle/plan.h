// What a cycle is asked to do, and what it reports back.
#pragma once

#include <string_view>

#include "base/clock.h"
#include "gc/color.h"

namespace godwit::gc {

class PathQuery;

/// In rising order. Each includes those before it.
enum class Effort : std::uint8_t {
  kNone,
  kPaced,       // The pacer picks the scope.
  kMajor,       // Both generations.
  kCompacting,  // Regions with even a little garbage are emptied.
  kLastResort,  // Soft references are cleared.
};

struct Plan {
  std::uint32_t id;
  std::string_view cause;
  Effort effort;
  Scope scope;
  unsigned workers;
  PathQuery* query = nullptr;  // To be answered before marking goes on.
};

struct Outcome {
  Scope scope = Scope::kMinor;
  Nanos start = 0;
  Nanos end = 0;
  Nanos processor_time = 0;        // Of the collector's own thread.
  std::size_t eden_bytes = 0;      // Allocated between the starts of the previous cycle and this one.
  std::size_t retained_bytes = 0;  // In use at the end, less what was allocated meanwhile.
  std::size_t old_bytes = 0;
  bool left_dead_classes = false;  // Only compiled code held them, and it has let go.
};

}  // namespace godwit::gc

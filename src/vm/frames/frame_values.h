// Reads the values of a compiled frame that is leaving for the interpreter, and makes the objects that its code
// removed.
#pragma once

#include <utility>
#include <vector>

#include "vm/code/compiled/compiled_code.h"
#include "vm/frames/frame.h"

namespace godwit::vm {

/// Reaches no safepoint, and none may come while it is in use.
class FrameValues {
 public:
  explicit FrameValues(const Frame& frame) : frame_(frame) {}

  Word at(Location location);

 private:
  Word make(std::uint32_t index);

  const Frame& frame_;
  /// By index in `removed_objects`. Two slots that name one object must get the same.
  std::vector<std::pair<std::uint32_t, Word>> made_;
};

}  // namespace godwit::vm

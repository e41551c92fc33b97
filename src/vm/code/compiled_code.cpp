#include "vm/code/compiled_code.h"

#include <algorithm>

#include "base/fatal.h"
#include "vm/code/entry_points.h"
#include "vm/code/tiering.h"
#include "vm/frames/x64/machine.h"

namespace godwit::vm {

const Safepoint& CompiledCode::safepoint_at(Address return_address) const {
  const auto found = std::partition_point(safepoints.begin(), safepoints.end(), [&](const Safepoint& safepoint) {
    return begin + safepoint.offset < return_address;
  });
  GW_CHECK(found != safepoints.end() && begin + found->offset == return_address);
  return *found;
}

Position CompiledCode::position_at(Address pc) const {
  const auto after = std::partition_point(positions.begin(), positions.end(),
                                          [&](const PositionFrom& entry) { return begin + entry.offset <= pc; });
  return after == positions.begin() ? Position{0, osr_entry} : after[-1].position;
}

bool CompiledCode::retire() {
  if (retired_.exchange(true)) return false;
  Address expected = begin;
  body().method->entry.compare_exchange_strong(expected, entry_points().interpreter);
  tiering->code_retired(*this);
  return true;
}

void CompiledCode::invalidate_frames() const {
  for (const Safepoint& safepoint : safepoints) {
    if (safepoint.is_call()) patch_to_call(begin + safepoint.offset, entry_points().deoptimize_on_return);
  }
}

}  // namespace godwit::vm

#include "vm/code/compiled/compiled_code.h"

#include <algorithm>

#include "base/fatal.h"
#include "vm/code/compiled/code_cache.h"
#include "vm/code/compiled/tiering.h"
#include "vm/code/entry_points.h"
#include "vm/frames/x64/machine.h"
#include "vm/objects/allocation.h"

namespace godwit::vm {

CompiledCode::~CompiledCode() {
  if (begin != 0) free_code(begin, size);
  if (gc::Slot* keeper = frozen_keeper) heap().weak_roots().release_weak(keeper);
}

const Safepoint& CompiledCode::safepoint_at(Address return_address) const {
  const Address offset = return_address - begin;
  std::size_t index = first_safepoints_[offset / kIndexedBytes];
  while (index < safepoints.size() && safepoints[index].offset < offset) ++index;
  GW_CHECK(index < safepoints.size() && safepoints[index].offset == offset);
  return safepoints[index];
}

void CompiledCode::index_safepoints() {
  first_safepoints_.resize(size / kIndexedBytes + 1);
  std::uint32_t index = 0;
  for (std::size_t stretch = 0; stretch < first_safepoints_.size(); ++stretch) {
    while (index < safepoints.size() && safepoints[index].offset < stretch * kIndexedBytes) ++index;
    first_safepoints_[stretch] = index;
  }
}

Position CompiledCode::position_at(Address pc) const {
  const auto after =
      std::ranges::partition_point(positions, [&](const PositionFrom& entry) { return begin + entry.offset <= pc; });
  return after == positions.begin() ? Position{0, osr_entry} : after[-1].position;
}

bool CompiledCode::retire() {
  // The entry first: whoever sees the code retired may count on no new frame appearing.
  Address expected = begin;
  body().method->entry.compare_exchange_strong(expected, entry_points().interpreter);
  if (retired_.exchange(true)) return false;
  tiering->code_retired(*this);
  return true;
}

void CompiledCode::invalidate_frames() const {
  for (const Safepoint& safepoint : safepoints) {
    if (safepoint.is_call()) patch_to_call(begin + safepoint.offset, entry_points().deoptimize_on_return);
  }
}

}  // namespace godwit::vm

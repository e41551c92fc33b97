// A thread's stack at the start of each phase, and its allocation.
#include "gc/mutator.h"

#include <algorithm>
#include <cstring>

#include "gc/cycle/driver.h"
#include "gc/cycle/verifier.h"
#include "gc/mutator_state.h"
#include "gc/paths/snapshot.h"

namespace godwit::gc {
namespace {

/// An object this big that misses the buffer gets a piece of its own, so that the rest of the buffer is not lost.
constexpr std::size_t kOwnPieceSize = MutatorState::kMaxBufferSize / 4;

/// Zeroing more than this would hold up a pause.
constexpr std::size_t kMaxUnblockedZeroing = 512 * kKiB;

void report_region(std::size_t size, bool is_reused, bool succeeded, Nanos start) {
  publish_non_reentrant([&] {
    return RegionAllocated{
        align_up(size, kRegionSize), size > kMaxSmallSize, is_reused, succeeded, start, monotonic_now()};
  });
}

/// Empty if the heap is full.
Piece take_zeroed(MutatorState& state, std::size_t least, std::size_t wanted) {
  const Nanos start = start_of<RegionAllocated>();
  Piece piece;
  state.driver.allocate(least, [&](bool may_grow) {
    piece = state.heap.space.carve_eden(least, wanted, may_grow);
    return piece.size() != 0;
  });
  if (piece.begin % kRegionSize == 0) report_region(least, piece.is_dirty, piece.size() != 0, start);
  if (piece.is_dirty) std::memset(pointer_to<void>(piece.begin), 0, piece.size());
  state.bytes_taken += piece.size();
  return piece;
}

/// Samplers see the objects that miss a buffer. With buffers of one size, a loop would always show them the same one.
std::size_t uneven_buffer_size(MutatorState& state) {
  return state.buffer_size - align_down(state.random() % (state.buffer_size / 4), kWordSize);
}

Address allocate_large(MutatorState& state, std::size_t size) {
  Space& space = state.heap.space;
  if (size > space.capacity()) return 0;
  const Nanos start = start_of<RegionAllocated>();
  Region* run = nullptr;
  state.driver.allocate(size, [&](bool may_grow) {
    if (may_grow) run = space.take_large(size);
    return run != nullptr;
  });
  report_region(size, run != nullptr && run->is_dirty, run != nullptr, start);
  if (run == nullptr) return 0;

  const Address begin = space.regions().begin_of(*run);
  const auto prepare = [&] {
    space.make_up_for(*run);
    for (std::size_t done = 0; done < size; done += kRegionSize) {
      // The system zeroes fresh memory at its first touch, a huge page at a time, which can take milliseconds.
      const std::size_t count = run[done / kRegionSize].is_dirty ? std::min(kRegionSize, size - done) : 1;
      std::memset(pointer_to<void>(begin + done), 0, count);
    }
  };
  const bool is_quick = size <= kMaxUnblockedZeroing && run[run->run_length - 1].is_dirty;
  is_quick ? prepare() : state.runtime.block(prepare);
  space.adopt_large(*run);
  state.driver.check_pace();
  state.bytes_taken += size;
  return begin;
}

}  // namespace

Mutator::Mutator(Heap& heap) : state_(heap.make_mutator_state()) {}

Mutator::~Mutator() = default;

void Mutator::attach() {
  current_ = this;
  masks = state_->heap.colors.masks();
  state_->is_attached = true;
}

void Mutator::detach() {
  state_->heap.mark_queue.flush(state_->mark_buffer);
  retire_buffer();
  state_->is_attached = false;
  current_ = nullptr;
}

// A handshake follows each change of the masks, so a mutator is never more than one change behind.
void Mutator::catch_up() {
  HeapState& heap = state_->heap;
  if (masks.store_good == heap.colors.masks().store_good || !state_->is_attached) return;
  masks = heap.colors.masks();

  if (heap.colors.phase() == Phase::kMarking) {
    retire_buffer();  // Its region is being collected.
    state_->buffer_size = std::max(state_->buffer_size / 4, MutatorState::kMinBufferSize);
    state_->runtime.visit_stack(*this, [&](Object*& object) {
      if (state_->verifies) verify_object(heap, address_of(object), address_of(&object));
      heap.keep_alive(address_of(object), state_->mark_buffer);
    });
    if (heap.colors.scope() == Scope::kMajor) {
      state_->runtime.visit_stack_classes(*this,
                                          [&](Slot& slot) { heap.keep_alive(heap.load(slot), state_->mark_buffer); });
    }
    heap.mark_queue.flush(state_->mark_buffer);
    if (Snapshot* snapshot = heap.snapshot) snapshot->save_stack(*this);
  } else {
    state_->runtime.visit_stack(*this, [&](Object*& object) {
      object = pointer_to<Object>(heap.relocator.forward(address_of(object), heap.colors.scope()));
    });
  }
}

Object* Mutator::allocate(const Shape& shape, std::int32_t length) {
  GW_ASSERT(length >= 0);
  const std::size_t size = shape.is_array() ? Array::size_for(shape, length) : shape.instance_size;
  const bool fits_buffer = size <= buffer.end - buffer.top;
  auto* object = pointer_to<Object>(fits_buffer ? std::exchange(buffer.top, buffer.top + size) : allocate_slowly(size));
  if (object == nullptr) {
    publish([&] { return HeapExhausted{size}; });
    return nullptr;
  }
  object->shape_address = static_cast<std::uint32_t>(address_of(&shape));
  if (shape.is_array()) static_cast<Array*>(object)->length = length;
  return object;
}

Object* Mutator::allocate_on_credit(const Shape& shape, std::int32_t length) {
  const std::size_t size = shape.is_array() ? Array::size_for(shape, length) : shape.instance_size;
  if (size > buffer.end - buffer.top) {
    // Only as much as it needs, so that the next ordinary allocation meets the limit.
    retire_buffer();
    const Piece piece = state_->heap.space.carve_on_credit(size);
    std::memset(pointer_to<void>(piece.begin), 0, size);
    state_->bytes_taken += size;
    state_->driver.check_pace();
    buffer = {piece.begin, piece.end};
  }
  return allocate(shape, length);
}

Address Mutator::allocate_slowly(std::size_t size) {
  if (size > kMaxSmallSize) return allocate_large(*state_, size);
  if (size >= kOwnPieceSize) return take_zeroed(*state_, size, size).begin;

  const Piece piece = take_zeroed(*state_, size, uneven_buffer_size(*state_));
  if (piece.size() == 0) return 0;
  state_->buffer_size = std::min(state_->buffer_size * 2, MutatorState::kMaxBufferSize);
  // A thread that allocates alone gets neighbouring pieces, and wastes nothing between them.
  if (piece.begin != buffer.end || piece.begin % kRegionSize == 0) {
    retire_buffer();
    buffer.top = piece.begin;
  }
  buffer.end = piece.end;
  return std::exchange(buffer.top, buffer.top + size);
}

void Mutator::retire_buffer() {
  state_->bytes_taken -= buffer.end - buffer.top;
  buffer = {};
}

std::uint64_t Mutator::allocated_bytes() const { return state_->bytes_taken - (buffer.end - buffer.top); }

}  // namespace godwit::gc

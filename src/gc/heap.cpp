// A heap that only grows: enough for the VM to boot on.
#include "gc/heap.h"

#include <unistd.h>

#include <deque>
#include <vector>

#include "base/mutex.h"
#include "base/reservation.h"

namespace godwit::gc {
namespace {

constexpr std::size_t kBufferSize = 32 * kKiB;

Address heap_begin = 0;
Address heap_end = 0;
std::atomic<Address> heap_top = 0;

}  // namespace

struct Heap::State {
  Runtime& runtime;
  Reservation memory;
  RootStore strong{};
  RootStore weak{};
};

Heap::Heap(Runtime& runtime, const HeapOptions& options)
    : state_(new State{runtime, {options.max_size, Reservation::Use::kData}}) {
  heap_top = heap_begin = state_->memory.begin();
  heap_end = state_->memory.end();
}
Heap::~Heap() = default;
void Heap::start() {}
void Heap::stop() {}
RootStore& Heap::strong_roots() { return state_->strong; }
RootStore& Heap::weak_roots() { return state_->weak; }
void Heap::collect() {}
void Heap::pin(Object* /*object*/) {}
void Heap::unpin(Object* /*object*/) {}
bool Heap::has_pending_references() { return false; }
void Heap::wait_for_pending_references() {
  state_->runtime.block([] { pause(); });
}
Object* Heap::take_pending_references() { return nullptr; }
std::size_t Heap::used() const { return heap_top - heap_begin; }
std::size_t Heap::committed() const { return used(); }
std::size_t Heap::max_size() const { return state_->memory.size(); }

struct Mutator::State {
  std::uint64_t taken = 0;
};

Mutator::Mutator(Heap& /*heap*/) : state_(std::make_unique<State>()) {}
Mutator::~Mutator() = default;
void Mutator::attach() { current_ = this; }
void Mutator::detach() { current_ = nullptr; }
void Mutator::catch_up() {}
std::uint64_t Mutator::allocated_bytes() const { return state_->taken - (buffer.end - buffer.top); }

Object* Mutator::allocate(const Shape& shape, std::int32_t length) {
  const std::size_t size = shape.is_array() ? Array::size_for(shape, length) : shape.instance_size;
  if (size > buffer.end - buffer.top) {
    const std::size_t wanted = std::max(size, kBufferSize);
    if (wanted > heap_end - heap_top) return nullptr;
    const Address start = heap_top.fetch_add(wanted);
    if (start + wanted > heap_end) return nullptr;
    state_->taken += wanted - (buffer.end - buffer.top);
    buffer = {start, start + wanted};
  }
  auto* object = pointer_to<Object>(std::exchange(buffer.top, buffer.top + size));
  object->shape_address = address_of(&shape);
  if (shape.is_array()) static_cast<Array*>(object)->length = length;
  return object;
}

struct RootStore::State {
  Mutex lock{LockRank::kLeaf};
  std::deque<Slot> slots;
  std::vector<Slot*> unused;
};

RootStore::RootStore() : state_(std::make_unique<State>()) {}
RootStore::~RootStore() = default;

Slot* RootStore::allocate(Object* value) {
  const Locked locked(state_->lock);
  if (state_->unused.empty()) state_->unused.push_back(&state_->slots.emplace_back());
  Slot* slot = state_->unused.back();
  state_->unused.pop_back();
  slot->store(value);
  return slot;
}

void RootStore::release(Slot* slot) {
  const Locked locked(state_->lock);
  state_->unused.push_back(slot);
}

Object* Slot::exchange(Object* value) {
  return pointer_to<Object>(static_cast<Word>(value_.exchange(StoredRef{address_of(value) << kColorBits})) >>
                            kColorBits);
}
Object* Slot::compare_and_exchange(Object* expected, Object* value) {
  StoredRef seen{address_of(expected) << kColorBits};
  value_.compare_exchange_strong(seen, StoredRef{address_of(value) << kColorBits});
  return pointer_to<Object>(static_cast<Word>(seen) >> kColorBits);
}
Object* Slot::load_weak(Strength /*strength*/) { return load(); }
Object* Slot::peek_weak(Strength /*strength*/) { return load(); }
void Slot::clear_weak() { store(nullptr); }
Object* Slot::load_slowly() { return load(); }
void Slot::prepare_store() {}
void Slot::prepare_atomic() {}

void copy_slots(Slot* from, Slot* to, std::size_t count) {
  for (std::size_t done = 0; done < count; ++done) {
    const std::size_t index = to < from ? done : count - 1 - done;
    to[index].store(from[index].load());
  }
}

}  // namespace godwit::gc

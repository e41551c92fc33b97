#include "gc/root_store.h"

#include <array>
#include <vector>

#include "base/mutex.h"

namespace godwit::gc {

struct RootStore::State {
  using Chunk = std::array<Slot, 512>;

  Slot* take() {
    const Locked locked(lock);
    if (unused.empty()) {
      for (Slot& slot : *chunks.emplace_back(std::make_unique<Chunk>())) unused.push_back(&slot);
    }
    Slot* slot = unused.back();
    unused.pop_back();
    return slot;
  }

  Chunk* chunk_or_null(std::size_t index) {
    const Locked locked(lock);
    return index < chunks.size() ? chunks[index].get() : nullptr;
  }

  Mutex lock{LockRank::kLeaf};
  std::vector<std::unique_ptr<Chunk>> chunks GW_GUARDED_BY(lock);
  std::vector<Slot*> unused GW_GUARDED_BY(lock);  // Each holds null.
};

RootStore::RootStore() : state_(std::make_unique<State>()) {}

RootStore::~RootStore() = default;

Slot* RootStore::allocate(Object* value) {
  Slot* slot = state_->take();
  slot->store(value);
  return slot;
}

void RootStore::release(Slot* slot) {
  slot->store(nullptr);
  release_weak(slot);
}

void RootStore::release_weak(Slot* slot) {
  slot->clear_weak();
  const Locked locked(state_->lock);
  state_->unused.push_back(slot);
}

void RootStore::for_each_chunk(FunctionRef<void(std::span<Slot>)> visit) {
  std::size_t index = 0;
  while (State::Chunk* chunk = state_->chunk_or_null(index++)) visit(*chunk);
}

}  // namespace godwit::gc

#include "gc/paths/snapshot.h"

#include "gc/mutator_state.h"

namespace godwit::gc {

void Snapshot::save_stack(Mutator& mutator) {
  std::vector<StackRoot> roots;
  const Word name_for_classes =
      query_.name_stack_roots(mutator, [&](Object* object, Word name) { roots.push_back({address_of(object), name}); });
  mutator.state().runtime.visit_stack_classes(mutator,
                                              [&](Slot& slot) { roots.push_back({load(slot), name_for_classes}); });
  const Locked locked(stacks_lock_);
  stack_roots_.insert(stack_roots_.end(), roots.begin(), roots.end());
}

void Snapshot::save_slot(Slot& slot, StoredRef old_value) {
  // Of two threads that trip together, the second may already see what the first has stored.
  if (address_in(old_value) == 0 || is_overwritten(old_value)) return;
  const Address object = heap_.resolve(old_value);
  Shard& shard = shard_of(slot);
  const Locked locked(shard.lock);
  shard.values.try_emplace(&slot, object);
}

std::vector<Snapshot::StackRoot> Snapshot::take_stack_roots() {
  const Locked locked(stacks_lock_);
  return std::move(stack_roots_);
}

Address Snapshot::saved_value(const Slot& slot) {
  Shard& shard = shard_of(slot);
  const Locked locked(shard.lock);
  const auto found = shard.values.find(&slot);
  return found == shard.values.end() ? 0 : found->second;
}

}  // namespace godwit::gc

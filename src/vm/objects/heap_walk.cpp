#include "vm/objects/heap_walk.h"

#include <bitset>

#include "base/hash_map.h"
#include "vm/classes/unloading/unloading.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"
#include "vm/threads/safepoint.h"

namespace godwit::vm {
namespace {

constinit KnownField<Object*> referent{"java/lang/ref/Reference", "referent"};

/// The collector's workers may move objects even in a pause, but never one that a barrier has returned.
class ObjectSet {
 public:
  /// Returns whether it is new.
  bool insert(const Object* object) {
    std::unique_ptr<Bits>& bits = blocks_[address_of(object) / kBlockSize];
    if (bits == nullptr) bits = std::make_unique<Bits>();
    const std::size_t index = address_of(object) % kBlockSize / kWordSize;
    const bool is_new = !bits->test(index);
    bits->set(index);
    return is_new;
  }

 private:
  static constexpr std::size_t kBlockSize = 256 * kKiB;
  using Bits = std::bitset<kBlockSize / kWordSize>;

  HashMap<Address, std::unique_ptr<Bits>, WordHash> blocks_;
};

}  // namespace

Object* reference_in(Object* holder, gc::Slot& slot) {
  using gc::ReferenceKind;
  const ReferenceKind kind = holder == nullptr ? ReferenceKind::kNone : holder->shape().reference_kind;
  if (kind == ReferenceKind::kNone || &slot != &referent.in(holder)) return slot.load();
  const bool is_weak = kind == ReferenceKind::kSoft || kind == ReferenceKind::kWeak;
  return is_weak ? slot.load_weak(gc::Strength::kWeak) : nullptr;
}

void for_each_reachable_object(FunctionRef<void(Object*)> visit) {
  ObjectSet seen;
  std::vector<Object*> pending;
  const auto reach = [&](Object* object) {
    if (object != nullptr && seen.insert(object)) pending.push_back(object);
  };
  for (gc::RootStore* store : {&heap().strong_roots(), &heap().native_roots()}) {
    store->for_each_chunk([&](std::span<gc::Slot> slots) {
      for (gc::Slot& slot : slots) reach(slot.load());
    });
  }
  const auto reach_class_root = [&](gc::Slot& slot) { reach(slot.load_weak(gc::Strength::kPhantom)); };
  for (Thread* thread : paused_threads()) thread->visit_roots(reach);
  while (!pending.empty()) {
    Object* object = pending.back();
    pending.pop_back();
    visit(object);
    if (gc::Slot* keeper = object->shape().keeper) reach_class_root(*keeper);
    if (object->shape().owns_roots) visit_owned_roots(*object, reach_class_root);
    gc::for_each_slot(*object, [&](gc::Slot& slot) { reach(reference_in(object, slot)); });
  }
}

std::vector<Thread*> paused_threads() {
  std::vector<Thread*> threads;
  for_each_thread([&](Thread& thread) { threads.push_back(&thread); });
  for (Thread* thread : threads) thread->catch_up();
  return threads;
}

}  // namespace godwit::vm

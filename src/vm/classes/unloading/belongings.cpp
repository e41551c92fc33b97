#include "vm/classes/unloading/belongings.h"

#include "vm/classes/loader.h"
#include "vm/objects/allocation.h"

namespace godwit::vm {

OwnedRoots::~OwnedRoots() {
  for (gc::Slot* slot : slots_) heap().class_roots().release_weak(slot);
}

gc::Slot* OwnedRoots::add(Object* value) {
  gc::Slot* slot = heap().class_roots().allocate(value);
  const Locked locked(lock_);
  return slots_.emplace_back(slot);
}

void OwnedRoots::for_each(gc::SlotVisitor visit) const {
  const Locked locked(lock_);
  for (gc::Slot* slot : slots_) visit(*slot);
}

gc::Slot* Class::add_root(Object* value) const {
  return is_mortal() ? belongings->roots.add(value) : heap().strong_roots().allocate(value);
}

void Class::keep_alive(const Class& other) const {
  if (other.is_mortal() && &other != this) add_root(other.mirror());
}

void* Class::allocate(std::size_t size) const {
  if (!is_mortal()) return loader->allocate(size);
  const Locked locked(belongings->lock);
  if (belongings->arena == nullptr) belongings->arena = std::make_unique<Arena>();
  return belongings->arena->allocate(size);
}

Handle Class::hold() const { return keeper == nullptr ? Handle() : Handle(keeper->load()); }

bool Class::is_dead() const {
  const Class& base = element();
  return is_mortal() && (loader->is_dead() || (base.mirror_slot != nullptr && base.mirror_slot->is_null()));
}

}  // namespace godwit::vm

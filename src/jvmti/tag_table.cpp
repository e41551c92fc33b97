#include "jvmti/tag_table.h"

#include "vm/objects/allocation.h"

namespace godwit::jvmti {

using gc::Object;
using gc::Strength;

TagTable::Entries::iterator TagTable::find(Object* object) {
  // An object that has no hash yet has never been tagged.
  auto [entry, end] = entries_.equal_range(object->status.load(std::memory_order_relaxed) >> vm::kHashShift);
  while (entry != end && entry->second.object->peek_weak(Strength::kPhantom) != object) ++entry;
  return entry == end ? entries_.end() : entry;
}

TagTable::Entries::iterator TagTable::erase(Entries::iterator entry) {
  vm::heap().weak_roots().release_weak(entry->second.object);
  return entries_.erase(entry);
}

TagTable::Tag TagTable::get(Object* object) {
  const Locked locked(lock_);
  const auto entry = find(object);
  return entry == entries_.end() ? 0 : entry->second.tag;
}

void TagTable::set(Object* object, Tag tag) {
  const Locked locked(lock_);
  const auto entry = find(object);
  if (entry == entries_.end()) {
    if (tag != 0) entries_.emplace(vm::identity_hash(object), Entry{vm::heap().weak_roots().allocate(object), tag});
  } else if (tag == 0) {
    erase(entry);
  } else {
    entry->second.tag = tag;
  }
}

void TagTable::for_each(FunctionRef<bool(Tag)> choose, FunctionRef<void(Object*, Tag)> visit) {
  const Locked locked(lock_);
  for (const auto& [hash, entry] : entries_) {
    if (Object* object = choose(entry.tag) ? entry.object->load_weak(Strength::kPhantom) : nullptr) {
      visit(object, entry.tag);
    }
  }
}

std::vector<TagTable::Tag> TagTable::remove_dead() {
  std::vector<Tag> tags;
  const Locked locked(lock_);
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const bool is_dead = entry->second.object->peek_weak(Strength::kPhantom) == nullptr;
    if (is_dead) tags.push_back(entry->second.tag);
    entry = is_dead ? erase(entry) : std::next(entry);
  }
  return tags;
}

void TagTable::clear() {
  const Locked locked(lock_);
  while (!entries_.empty()) erase(entries_.begin());
}

}  // namespace godwit::jvmti

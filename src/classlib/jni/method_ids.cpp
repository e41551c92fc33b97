#include "classlib/jni/method_ids.h"

#include <array>
#include <memory>
#include <vector>

#include "base/mutex.h"
#include "vm/classes/unloading/unloading.h"

namespace godwit::classlib {
namespace {

using vm::Method;

constexpr std::size_t kChunkPlaces = 4096;
constexpr std::size_t kChunks = 4096;

std::uint32_t place_in(jmethodID id) { return static_cast<std::uint32_t>(address_of(id)) >> 1U; }

/// An entry changes only while no living method has it, so whoever holds a class reads its entries with no lock.
class Table : Pinned {
 public:
  /// Made at first need.
  static Table& instance() {
    static Table table;
    return table;
  }

  jmethodID id_at(std::uint32_t place) const {
    return pointer_to<_jmethodID>(entry_at(place).generation << 32U | Word{place} << 1U | 1U);
  }

  Method& method_at(std::uint32_t place) const { return *entry_at(place).method; }

  /// Returns its place.
  std::uint32_t add(const Method& method) {
    const Locked locked(lock_);
    if (method.id_place != 0) return method.id_place;
    if (unused_.empty()) {
      if (end_ == kChunks * kChunkPlaces) fatal("native code has the ids of too many methods that can be unloaded");
      std::unique_ptr<Chunk>& chunk = chunks_[end_ / kChunkPlaces];
      if (chunk == nullptr) chunk = std::make_unique<Chunk>();
      unused_.push_back(end_++);
    }
    const std::uint32_t place = unused_.back();
    unused_.pop_back();
    entry_at(place).method = const_cast<Method*>(&method);
    return method.id_place = place;
  }

  Method* hold(jmethodID id) {
    const std::uint32_t place = place_in(id);
    const Locked locked(lock_);  // The class is not freed meanwhile.
    Method* method = place != 0 && place < end_ && id_at(place) == id ? entry_at(place).method : nullptr;
    if (method == nullptr || method->holder->is_dead()) return nullptr;
    return vm::Handle(method->holder->mirror_slot->load_weak(gc::Strength::kPhantom)) ? method : nullptr;
  }

 private:
  struct Entry {
    Method* method;
    Word generation;
  };
  using Chunk = std::array<Entry, kChunkPlaces>;

  Table() {
    Channel<vm::FreeingMetadata>::subscribe([](const vm::FreeingMetadata& freeing) {
      if (!freeing.classes.empty()) instance().remove_dead();
    });
  }

  Entry& entry_at(std::uint32_t place) const { return (*chunks_[place / kChunkPlaces])[place % kChunkPlaces]; }

  /// By the table and not by the classes, which do not list their obsolete methods.
  void remove_dead() {
    const Locked locked(lock_);
    for (std::uint32_t place = 1; place < end_; ++place) {
      Entry& entry = entry_at(place);
      if (entry.method == nullptr || !entry.method->holder->is_dead()) continue;
      entry = {nullptr, entry.generation + 1};
      unused_.push_back(place);
    }
  }

  std::array<std::unique_ptr<Chunk>, kChunks> chunks_;
  Mutex lock_{LockRank::kLeaf};
  std::uint32_t end_ GW_GUARDED_BY(lock_) = 1;  // To a method, 0 means no place.
  std::vector<std::uint32_t> unused_ GW_GUARDED_BY(lock_);
};

}  // namespace

jmethodID id_in_table(const Method& method) {
  Table& table = Table::instance();
  const std::uint32_t place = method.id_place;
  return table.id_at(place != 0 ? place : table.add(method));
}

Method& method_in_table(jmethodID id) { return Table::instance().method_at(place_in(id)); }

Method* hold_method(jmethodID id) {
  return is_in_table(id) ? Table::instance().hold(id) : pointer_to<Method>(address_of(id));
}

}  // namespace godwit::classlib

// Puts names to objects and to their chains: plain data, which stays valid for as long as no class is unloaded.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_set>

#include "base/hash_map.h"
#include "base/mutex.h"
#include "gc/paths/query.h"
#include "vm/classes/class.h"
#include "vm/threads/thread.h"

namespace godwit::jfr {

/// The words are HotSpot's.
struct NamedRoot {
  std::string description;
  std::string_view system;
  std::string_view type;
};

struct NamedObject {
  Address address = 0;
  const vm::Class* type = nullptr;
  std::string description{};
  std::optional<std::int32_t> length{};  // Of an array.

  // How its holder refers to it: by the index, if there is one, and else by the field.
  const NamedObject* holder = nullptr;
  std::optional<std::int32_t> index{};
  std::string_view field{};
  std::uint16_t modifiers = 0;
  std::size_t skipped = 0;

  const NamedRoot* root = nullptr;
};

/// Without a chain. `load` reads its fields.
NamedObject name_object(vm::Object& object, FunctionRef<vm::Object*(gc::Slot&)> load);

/// Searches for the chains of some weak roots, and names them.
class Chains final : public gc::PathQuery {
 public:
  /// A safepoint.
  void search(std::span<gc::Slot* const> weak_roots, Nanos cutoff);

  /// Null unless the search has found that target.
  const NamedObject* of_target(std::size_t index) const { return index < found_.size() ? found_[index] : nullptr; }
  /// Whether that means that the target is not strongly reachable.
  bool is_complete() const { return is_complete_; }

  Word name_stack_roots(gc::Mutator& mutator, FunctionRef<void(vm::Object*, Word)> visit) override;
  bool is_static_field(const gc::Slot& root) override { return static_fields_.contains(&root); }
  void visit_static_fields(vm::Object& owner, gc::SlotVisitor visit) override;
  void report(const gc::FoundPaths& paths) override;

 private:
  struct StackPlace {
    std::shared_ptr<const vm::ThreadIdentity> thread;
    const vm::Method* frame;  // Null for what the thread holds outside its frames.
    std::string_view type;
  };

  Word add_place(StackPlace place);
  const NamedObject& name_chain(const gc::Edge& first, const gc::FoundPaths& paths);
  static NamedRoot name_root(const gc::Edge& last);

  std::unordered_set<const gc::Slot*> static_fields_;
  Mutex places_lock_{LockRank::kLeaf};
  std::deque<StackPlace> places_ GW_GUARDED_BY(places_lock_);

  HashMap<const gc::Edge*, const NamedObject*, PointerHash> named_;
  std::deque<NamedObject> objects_;
  std::deque<NamedRoot> roots_;
  std::vector<const NamedObject*> found_;
  bool is_complete_ = false;
};

}  // namespace godwit::jfr

#include "gc/paths/search.h"

#include <algorithm>
#include <bitset>
#include <deque>
#include <unordered_set>

namespace godwit::gc {
namespace {

/// A small map that is asked about millions of objects, and has hardly any of them.
template <typename Value>
class SparseMap {
 public:
  Value& operator[](Address object) {
    filter_.set(bit_of(object));
    return values_[object];
  }

  Value* find(Address object) {
    if (!filter_[bit_of(object)]) return nullptr;
    const auto found = values_.find(object);
    return found == values_.end() ? nullptr : &found.value();
  }

  std::size_t size() const { return values_.size(); }

 private:
  static constexpr std::size_t kFilterBits = 1 << 16;

  static std::size_t bit_of(Address object) { return object / kWordSize % kFilterBits; }

  std::bitset<kFilterBits> filter_;
  HashMap<Address, Value, WordHash> values_;
};

/// Each entry is an object, and how far its parent lies beyond the parent of the entry before. Entries without an
/// object make up a distance that is too long for one.
class Queue {
 public:
  explicit Queue(std::size_t capacity)
      : memory_(capacity * kWordSize, Reservation::Use::kData), entries_(pointer_to<Word>(memory_.begin())) {
    madvise(entries_, memory_.size(), MADV_HUGEPAGE);  // A refusal only costs speed.
  }

  std::size_t size() const { return size_; }
  Address object(std::size_t index) const { return entries_[index] >> kStepBits; }

  void push(Address object, std::size_t parent) {
    for (; parent - parent_ > kLongestStep; parent_ += kLongestStep) entries_[size_++] = kLongestStep;
    entries_[size_++] = object << kStepBits | (parent - std::exchange(parent_, parent));
  }

  /// Drops the entries after `index`, and returns its parent.
  std::size_t rewind_to(std::size_t index) {
    while (size_ > index + 1) parent_ -= entries_[--size_] & kLongestStep;
    return parent_;
  }

 private:
  static constexpr int kStepBits = 16;
  static constexpr Word kLongestStep = (Word{1} << kStepBits) - 1;

  Reservation memory_;
  Word* entries_;
  std::size_t size_ = 0;
  std::size_t parent_ = 0;  // Of the last entry.
};

class Search : Pinned {
 public:
  Search(HeapState& heap, Runtime& runtime, Snapshot& snapshot, PathQuery& query)
      : heap_(heap),
        runtime_(runtime),
        snapshot_(snapshot),
        query_(query),
        visited_(heap.space.regions().begin(), heap.space.regions().size()),
        queue_(heap.space.regions_touched() * kRegionSize / kWordSize * 2 + 1) {
    visited_.use_huge_pages();
  }

  void run(Slot& pending_references) {
    for (Slot* slot : query_.targets) {
      if (const Address object = snapshot_.load(*slot); object != 0) targets_[object] = nullptr;
    }
    enter_roots(pending_references);
    const bool is_complete = spread();
    climb();
    inherit_roots();
    report(is_complete);
  }

 private:
  /// The paths of some targets, which have joined and go on together.
  struct Climb {
    std::size_t index;  // In the queue.
    std::size_t depth;
    std::size_t context_left;        // How many more objects a leak context needs.
    std::vector<Waypoint*> waiting;  // For the next waypoint above them.
  };

  /// Visits the slots that hold an object's strong references, each with its value.
  template <typename Visit>
  void for_each_reference(Object& object, Visit visit) {
    const Shape& shape = object.shape();
    const bool is_reference = shape.reference_kind != ReferenceKind::kNone;
    const Slot* referent = is_reference ? &object.at<Slot>(runtime_.reference_layout().referent) : nullptr;
    for_each_slot(object, [&](Slot& slot) {
      if (&slot != referent) visit(slot, snapshot_.load(slot));
    });
    if (shape.keeper != nullptr) visit(*shape.keeper, snapshot_.load(*shape.keeper));
    if (!shape.owns_roots) return;
    const auto visit_root = [&](Slot& slot) { visit(slot, snapshot_.load(slot)); };
    query_.visit_static_fields(object, visit_root);
    runtime_.visit_owned_roots(object, visit_root);
  }

  /// Returns whether the object is new.
  bool enter(Address object, std::size_t parent) {
    if (object == 0 || !visited_.set_alone(object)) return false;
    queue_.push(object, parent);
    if (targets_.find(object) != nullptr) found_.push_back({queue_.size() - 1, depth_, EdgeStore::kContext, {}});
    return true;
  }

  // Of two paths of one length the earlier wins, and a global root says more about a leak than a local variable. So
  // does a static field, though its path counts one object more, for its class.
  void enter_roots(Slot& pending_references) {
    std::unordered_set<Address> static_values;
    const auto enter_root = [&](Address object, Root root) {
      if (enter(object, 0)) roots_.push_back(root);
    };
    const auto enter_store = [&](RootStore& store, Root::Kind kind) {
      store.for_each_chunk([&](std::span<Slot> slots) {
        for (Slot& slot : slots) {
          const Address object = snapshot_.load_root(slot);
          if (query_.is_static_field(slot)) {
            static_values.insert(object);
          } else {
            enter_root(object, {kind, address_of(&slot)});
          }
        }
      });
    };
    enter_store(heap_.strong_roots, Root::Kind::kRuntime);
    enter_store(heap_.native_roots, Root::Kind::kNative);
    for (const auto& [object, name] : snapshot_.take_stack_roots()) {
      if (!static_values.contains(object)) enter_root(object, {Root::Kind::kStack, name});
    }
    enter_root(snapshot_.load(pending_references), {Root::Kind::kRuntime, address_of(&pending_references)});
  }

  /// Returns false if time runs out.
  [[gnu::flatten]] bool spread() {
    constexpr std::size_t kPrefetchDistance = 16;
    constexpr std::size_t kObjectsPerClockRead = 4096;
    const Nanos start = monotonic_now();
    for (std::size_t index = 0, level_end = 0; found_.size() < targets_.size(); ++index) {
      if (index == level_end) {
        enter_candidates();
        level_end = queue_.size();
        if (index == level_end) break;
        ++depth_;
      }
      if (index % kObjectsPerClockRead == 0 && monotonic_now() - start >= query_.time_limit) return false;
      __builtin_prefetch(pointer_to<void>(queue_.object(std::min(index + kPrefetchDistance, queue_.size() - 1))));
      if (auto* object = pointer_to<Object>(queue_.object(index))) offer_children(*object, index);
    }
    return true;
  }

  /// Candidates wait in a batch while their bits are prefetched, so that cache misses overlap.
  void offer(Address object, std::size_t parent) {
    if (object == 0) return;
    visited_.prefetch(object);
    candidates_[candidate_count_++] = {object, parent};
    if (candidate_count_ == candidates_.size()) enter_candidates();
  }

  void enter_candidates() {
    for (const auto& [object, parent] : std::span(candidates_).first(std::exchange(candidate_count_, 0)))
      enter(object, parent);
  }

  // Each step along a list waits for the one before, so a run of one plain shape does not wait for its offsets too.
  void offer_children(Object& object, std::size_t index) {
    if (object.shape_address == plain_shape_) {
      for (const std::uint32_t offset : plain_offsets_) offer(snapshot_.load(object.at<Slot>(offset)), index);
      return;
    }
    for_each_reference(object, [&](Slot& /*slot*/, Address child) { offer(child, index); });
    const Shape& shape = object.shape();
    if (shape.is_array() || shape.reference_kind != ReferenceKind::kNone || shape.keeper != nullptr || shape.owns_roots)
      return;
    plain_shape_ = object.shape_address;
    plain_offsets_ = shape.reference_offsets;
  }

  // Both `found_`, from its end, and `climbing` are in falling order of index.
  void climb() {
    std::deque<Climb> climbing;
    while (!found_.empty() || !climbing.empty()) {
      const bool starts = climbing.empty() || (!found_.empty() && found_.back().index >= climbing.front().index);
      Climb step = std::move(starts ? found_.back() : climbing.front());
      starts ? found_.pop_back() : climbing.pop_front();
      for (; !climbing.empty() && climbing.front().index == step.index; climbing.pop_front()) {
        step.context_left = std::max(step.context_left, climbing.front().context_left);
        step.waiting.insert(step.waiting.end(), climbing.front().waiting.begin(), climbing.front().waiting.end());
      }
      if (step.context_left > 0 || step.depth <= EdgeStore::kContext) add_waypoint(step);
      if (step.depth == 0) continue;
      step.index = queue_.rewind_to(step.index);
      --step.depth;
      if (climbing.empty() && step.context_left == 0) skip_ahead(step);
      climbing.push_back(std::move(step));
    }
  }

  /// The only climb under way has nothing to do until it meets another target or the root context.
  void skip_ahead(Climb& step) {
    const std::size_t next_target = found_.empty() ? 0 : found_.back().index;
    for (; step.index > next_target && step.depth > EdgeStore::kContext; --step.depth) {
      step.index = queue_.rewind_to(step.index);
    }
  }

  void add_waypoint(Climb& step) {
    const Address object = queue_.object(step.index);
    Waypoint& point = waypoints_.emplace_back(Waypoint{.object = pointer_to<Object>(object), .depth = step.depth});
    if (step.depth == 0) point.root = roots_[step.index];
    if (const Waypoint** target = targets_.find(object)) *target = &point;
    for (Waypoint* below : step.waiting) below->above = &point;
    find_slots(point, step.waiting);
    step.waiting = {&point};
    step.context_left -= std::min<std::size_t>(step.context_left, 1);
  }

  // In one pass, since the holder may be a huge array.
  void find_slots(const Waypoint& holder, std::span<Waypoint* const> below) {
    if (below.empty()) return;
    for (Waypoint* point : below) children_[address_of(point->object)] = point;
    for_each_reference(*holder.object, [&](Slot& slot, Address child) {
      Waypoint* const* point = children_.find(child);
      if (point != nullptr && (*point)->above == &holder && (*point)->slot == nullptr) (*point)->slot = &slot;
    });
  }

  void inherit_roots() {
    for (std::size_t count = waypoints_.size(); count > 0; --count) {
      Waypoint& point = waypoints_[count - 1];
      if (point.above == nullptr) continue;
      point.root = point.above->root;
      point.gate = point.depth == EdgeStore::kContext ? &point : point.above->gate;
    }
  }

  void report(bool is_complete) {
    EdgeStore edges;
    std::vector<const Edge*> chains;
    for (Slot* slot : query_.targets) {
      const Waypoint* const* point = targets_.find(snapshot_.load(*slot));
      chains.push_back(point == nullptr || *point == nullptr ? nullptr : &edges.add(**point));
    }
    query_.report({chains, is_complete, [&](Slot& slot) { return pointer_to<Object>(snapshot_.load(slot)); }});
  }

  HeapState& heap_;
  Runtime& runtime_;
  Snapshot& snapshot_;
  PathQuery& query_;

  Bitmap visited_;
  Queue queue_;
  std::size_t depth_ = 0;                                       // Of the objects being entered.
  std::array<std::pair<Address, std::size_t>, 64> candidates_;  // Each with its parent.
  std::size_t candidate_count_ = 0;
  std::uint32_t plain_shape_ = 0;
  std::span<const std::uint32_t> plain_offsets_;
  std::vector<Root> roots_;  // Of the queue's first entries.
  SparseMap<const Waypoint*> targets_;
  std::vector<Climb> found_;
  std::deque<Waypoint> waypoints_;  // Each comes before those above it.
  SparseMap<Waypoint*> children_;
};

}  // namespace

void search_paths(HeapState& heap, Runtime& runtime, Snapshot& snapshot, Slot& pending_references, PathQuery& query) {
  Search(heap, runtime, snapshot, query).run(pending_references);
}

}  // namespace godwit::gc

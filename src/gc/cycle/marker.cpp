#include "gc/cycle/marker.h"

#include <algorithm>

#include "gc/cycle/workers.h"
#include "gc/mutator_state.h"

namespace godwit::gc {
namespace {

enum class Mode : std::uint8_t {
  kAlone,        // The only worker, which needs no locked instruction for its marks.
  kShared,       // One of several.
  kFinalizable,  // Alone, and following what only finalizers can reach.
};

/// One worker's walk of the graph, on a stack of its own.
class Tracer : Pinned {
 public:
  Tracer(HeapState& heap, Runtime& runtime, ReferenceProcessor& references, Mode mode)
      : heap_(heap), runtime_(runtime), references_(references), mode_(mode) {}

  [[gnu::always_inline]] void visit(Slot& slot, bool in_old_object) {
    const Address object = heap_.update(slot, in_old_object);
    if (object != 0 && heap_.space.is_condemned(heap_.region_of(object))) stack_.emplace_back(object);
  }

  /// Tasks wait their turn in a short ring while their memory is prefetched, so that cache misses overlap.
  [[gnu::flatten]] void drain() {
    std::array<MarkTask, kRingSize> ring;
    for (std::size_t entered = 0, left = 0;;) {
      for (; entered - left < kRingSize && !stack_.empty(); stack_.pop_back()) {
        const MarkTask task = ring[entered++ % kRingSize] = stack_.back();
        __builtin_prefetch(pointer_to<void>(task.address()));
        heap_.marks.live().prefetch(task.address());
      }
      if (entered == left) return;
      run(ring[left++ % kRingSize]);
      if (mode_ == Mode::kShared && stack_.size() >= kRingSize && heap_.mark_queue.has_hungry_workers()) share();
    }
  }

  /// For a worker that has joined the queue.
  void drain_queue() {
    drain();
    while (heap_.mark_queue.take(stack_)) drain();
  }

 private:
  static constexpr std::size_t kRingSize = 8;

  void run(MarkTask task) {
    Region& region = heap_.region_of(task.address());
    if (task.slot_count() != 0) {
      visit_all({pointer_to<Slot>(task.address()), task.slot_count()}, region.is_old());
    } else if (mark(task.address(), region)) {
      scan(*pointer_to<Object>(task.address()), region.is_old());
    }
  }

  /// Returns whether the object needs scanning.
  bool mark(Address object, Region& region) {
    if (mode_ == Mode::kFinalizable) {
      if (!heap_.marks.mark_finalizable(object, region)) return false;
    } else if (!heap_.marks.mark(object, mode_ == Mode::kAlone)) {
      return heap_.marks.make_strong(object, region);
    }
    const auto words = static_cast<std::uint32_t>(pointer_to<Object>(object)->size() / kWordSize);
    if (mode_ == Mode::kShared) {
      region.live_words.fetch_add(words, std::memory_order_relaxed);
    } else {
      region.live_words.store(region.live_words.load(std::memory_order_relaxed) + words, std::memory_order_relaxed);
    }
    return true;
  }

  void scan(Object& object, bool is_old) {
    const Shape& shape = object.shape();
    if ((shape.keeper != nullptr && shape.keeper != last_keeper_) || shape.owns_roots) [[unlikely]] {
      visit_class_roots(object);
    }
    if (shape.kind == ShapeKind::kInstance) {
      const bool may_defer = shape.reference_kind != ReferenceKind::kNone && mode_ != Mode::kFinalizable;
      const Slot* deferred = may_defer ? references_.discover(object) : nullptr;
      for (const std::uint32_t offset : shape.reference_offsets) {
        if (Slot& slot = object.at<Slot>(offset); &slot != deferred) visit(slot, is_old);
      }
    } else if (shape.kind == ShapeKind::kReferenceArray) {
      // In stretches, so that a huge array neither floods the stack nor keeps to one worker.
      std::span<Slot> slots = static_cast<Array&>(object).elements<Slot>();
      for (; slots.size() > MarkTask::kMaxSlots; slots = slots.first(slots.size() - MarkTask::kMaxSlots)) {
        stack_.emplace_back(slots.last(MarkTask::kMaxSlots));
      }
      visit_all(slots, is_old);
    }
  }

  [[gnu::noinline]] void visit_class_roots(Object& object) {
    const Shape& shape = object.shape();
    last_keeper_ = shape.keeper;
    if (heap_.colors.scope() == Scope::kMinor) return;
    if (shape.keeper != nullptr) visit(*shape.keeper, false);
    if (shape.owns_roots) runtime_.visit_owned_roots(object, [&](Slot& slot) { visit(slot, false); });
  }

  void visit_all(std::span<Slot> slots, bool in_old_object) {
    for (Slot& slot : slots) visit(slot, in_old_object);
  }

  /// Gives away the older half of the stack, which tends to lead to more.
  [[gnu::noinline]] void share() {
    const auto middle = stack_.begin() + std::ssize(stack_) / 2;
    heap_.mark_queue.share({stack_.begin(), middle});
    stack_.erase(stack_.begin(), middle);
  }

  HeapState& heap_;
  Runtime& runtime_;
  ReferenceProcessor& references_;
  const Mode mode_;
  MarkTasks stack_;
  const Slot* last_keeper_ = nullptr;  // Objects of one class tend to come together.
};

/// Runs `seed` on each worker, and then all of them until no work is left.
void trace(HeapState& heap, Runtime& runtime, ReferenceProcessor& references, unsigned workers,
           FunctionRef<void(Tracer&)> seed) {
  run_on_workers(workers, [&] {
    Tracer tracer(heap, runtime, references, workers == 1 ? Mode::kAlone : Mode::kShared);
    heap.mark_queue.join();
    seed(tracer);
    tracer.drain_queue();
  });
}

}  // namespace

void Marker::flush_mutators() {
  runtime_.handshake([&](Mutator& mutator) { heap_.mark_queue.flush(mutator.state().mark_buffer); });
}

void Marker::mark_from_roots(bool keeps_all_classes) {
  flush_mutators();  // Catching up has marked their stacks.

  constexpr std::size_t kRegionsPerTask = kBitsPerWord;  // Divides the number of regions.
  const bool is_minor = heap_.colors.scope() == Scope::kMinor;
  Tasks root_stores(1);
  Tasks remembered(align_up(heap_.space.regions_touched(), kRegionsPerTask) / kRegionsPerTask);
  trace(heap_, runtime_, references_, workers_, [&](Tracer& tracer) {
    root_stores.take_all([&](std::size_t /*task*/) {
      tracer.visit(references_.pending_list(), false);
      const auto visit_chunk = [&](std::span<Slot> slots) {
        for (Slot& slot : slots) tracer.visit(slot, false);
        tracer.drain();
      };
      heap_.strong_roots.for_each_chunk(visit_chunk);
      heap_.native_roots.for_each_chunk(visit_chunk);
      if (keeps_all_classes) heap_.class_roots.for_each_chunk(visit_chunk);
    });
    remembered.take_all([&](std::size_t task) {
      for (std::size_t index = task * kRegionsPerTask; index < (task + 1) * kRegionsPerTask; ++index) {
        // A major cycle finds the slots of live old objects by itself, and must not follow those of dead ones.
        const bool had_slots = heap_.remembered.drain_previous(index, [&](Slot& slot) {
          if (is_minor) tracer.visit(slot, true);
        });
        if (had_slots) tracer.drain();
      }
    });
  });
}

void Marker::mark_from_code() {
  mark_from_mutators();
  const auto is_marked = [&](Slot& slot) {
    const Address object = heap_.load(slot);
    return object == 0 || heap_.marks.is_alive(object, Strength::kWeak);
  };
  // Marks are set as the stack drains, so no answer depends on an earlier visit.
  Tracer tracer(heap_, runtime_, references_, Mode::kAlone);
  runtime_.visit_code_roots(is_marked, [&](Slot& slot) { tracer.visit(slot, false); });
  tracer.drain();
}

void Marker::mark_from_mutators() {
  while (!heap_.mark_queue.is_exhausted()) {
    flush_mutators();
    trace(heap_, runtime_, references_, workers_, [](Tracer& /*tracer*/) {});
  }
}

void Marker::finish() {
  mark_from_mutators();
  Tracer tracer(heap_, runtime_, references_, Mode::kFinalizable);
  references_.visit_new_final_referents([&](Slot& slot) { tracer.visit(slot, heap_.is_in_old_object(slot)); });
  tracer.drain();
}

}  // namespace godwit::gc

#include "gc/cycle/cycle.h"

#include <algorithm>

#include "gc/cycle/verifier.h"
#include "gc/cycle/workers.h"
#include "gc/paths/search.h"

namespace godwit::gc {

Cycle::Cycle(Collector& collector, const Plan& plan, FunctionRef<void()> on_progress)
    : collector_(collector),
      heap_(collector.heap),
      plan_(plan),
      on_progress_(on_progress),
      marker_(heap_, collector.runtime, collector.references, plan.workers),
      snapshot_(plan.query == nullptr ? nullptr : std::make_unique<Snapshot>(heap_, *plan.query)),
      outcome_{.scope = plan.scope, .start = monotonic_now()} {}

Outcome Cycle::run() {
  const HeapUsage before = heap_.space.usage();
  const Nanos processor_time = read_clock(CLOCK_THREAD_CPUTIME_ID);

  pause("Pause Mark Start", &Cycle::start_marking);
  if (plan_.query != nullptr) concurrently("Concurrent Search Paths", &Cycle::search_paths);
  concurrently("Concurrent Mark", &Cycle::mark);
  pause("Pause Mark End", &Cycle::try_to_end_marking);
  while (heap_.colors.phase() == Phase::kMarking) {
    concurrently("Concurrent Mark Continue", &Cycle::continue_marking);
    pause("Pause Mark End", &Cycle::try_to_end_marking);
  }
  concurrently("Concurrent Process Non-Strong", &Cycle::clear_references);
  if (collector_.options.verify) pause("Pause Verify", &Cycle::verify);
  concurrently("Concurrent Select Relocation Set", &Cycle::select_regions);
  pause("Pause Relocate Start", &Cycle::start_relocating);
  concurrently("Concurrent Relocate", &Cycle::relocate);
  concurrently("Concurrent Promote", &Cycle::promote_in_place);
  if (plan_.scope == Scope::kMajor) concurrently("Concurrent Unload Classes", &Cycle::unload_classes);
  concurrently("Concurrent Finish", &Cycle::finish);

  outcome_.processor_time = read_clock(CLOCK_THREAD_CPUTIME_ID) - processor_time;
  report_cycle(before);
  return outcome_;
}

void Cycle::start_marking() {
  outcome_.eden_bytes = heap_.space.eden_bytes();
  generations_ = heap_.space.condemn(plan_.scope);
  keeps_all_classes_ = plan_.scope == Scope::kMinor || !collector_.runtime.may_unload();
  heap_.remembered.flip();
  heap_.colors.start_marking(plan_.scope);
  heap_.snapshot = snapshot_.get();
}

void Cycle::search_paths() {
  handshake();
  gc::search_paths(heap_, collector_.runtime, *snapshot_, collector_.references.pending_list(), *plan_.query);
  heap_.snapshot = nullptr;
  on_progress_();
  handshake();  // No barrier is still saving a slot.
  snapshot_.reset();
}

void Cycle::mark() {
  condemned_ = std::move(generations_.young);
  condemned_.insert(condemned_.end(), generations_.old.begin(), generations_.old.end());
  collector_.references.prepare(plan_, heap_.space.max_size() - collector_.retained_bytes);
  marker_.mark_from_roots(keeps_all_classes_);
  if (!keeps_all_classes_) marker_.mark_from_code();
  marker_.finish();
}

// A weak load may have revived something since the marker last looked.
void Cycle::try_to_end_marking() {
  if (heap_.mark_queue.is_exhausted()) heap_.colors.end_marking();
}

void Cycle::continue_marking() { marker_.finish(); }

void Cycle::clear_references() {
  collector_.references.clear_dead();
  publish([&] { return ReferencesCleared{plan_.id, collector_.references.cleared_counts()}; });
  // After this no barrier is still looking at a dead object, or at a forwarding that is about to go.
  handshake();
}

void Cycle::verify() { verify_heap(heap_, condemned_); }

void Cycle::select_regions() {
  RegionsSelected selected{.start = monotonic_now()};
  heap_.relocator.forget(plan_.scope);
  collector_.selector->survey(condemned_, plan_);
  for (Region* region : condemned_) {
    const Verdict verdict = collector_.selector->judge(*region, plan_);
    selected.examined += region->size();
    if (verdict.fate != Fate::kStay)
      (verdict.fate == Fate::kFree ? selected.freed : selected.to_empty) += region->size();
    switch (verdict.fate) {
      case Fate::kFree: heap_.space.free(*region); break;
      case Fate::kMove: heap_.relocator.schedule(*region, verdict.age, plan_.scope); break;
      case Fate::kStay:
        if (verdict.age == Age::kOld && !region->is_old()) promoted_.push_back(region);
        heap_.space.keep(*region, verdict.age);
        break;
    }
  }
  on_progress_();
  selected.end = monotonic_now();
  publish([&] { return selected; });
}

void Cycle::start_relocating() {
  heap_.relocator.spare_pinned(plan_.scope);
  heap_.colors.start_relocating();
}

void Cycle::relocate() {
  heap_.relocator.relocate(plan_.scope, plan_.workers);
  on_progress_();
}

// Since the last pause every store barrier has known these regions to be old. What is left is to settle or remember
// their slots as they were then, and to get rid of raw zeros, through which a store passes unseen.
void Cycle::promote_in_place() {
  for_each_promoted_slot([&](Slot& slot) {
    StoredRef seen = raw(slot).load(std::memory_order_acquire);
    if (seen == kFreshNull) {
      raw(slot).compare_exchange_strong(seen, kSettledNull);
    } else if (has_any(seen, kMinorBits)) {
      heap_.load(slot);
    }
  });
  // Stores that had already tested a zero are done after this. It is also where blocked threads catch up.
  handshake();
  for_each_promoted_slot([&](Slot& slot) {
    if (has_any(raw(slot).load(std::memory_order_acquire), kMinorBits)) heap_.remembered.add(slot);
  });
}

template <typename Visit>
void Cycle::for_each_promoted_slot(Visit visit) {
  Tasks tasks(promoted_.size());
  run_on_workers(promoted_.empty() ? 1 : plan_.workers, [&] {
    tasks.take_all([&](std::size_t task) {
      heap_.marks.for_each_object(*promoted_[task], [&](Object& object) { for_each_slot(object, visit); });
    });
  });
}

void Cycle::unload_classes() {
  outcome_.left_dead_classes =
      collector_.runtime.unload([&](FunctionRef<void()> work) { pause("Pause Invalidate Code", work); });
}

void Cycle::finish() {
  collector_.references.enqueue();
  for (Region* region : condemned_) heap_.marks.clear(*region);
}

void Cycle::handshake() {
  collector_.runtime.handshake([](Mutator& /*mutator*/) {});
}

void Cycle::pause(std::string_view name, Step step) {
  pause(name, [&] { (this->*step)(); });
}

void Cycle::pause(std::string_view name, FunctionRef<void()> work) {
  Nanos start = 0;
  Nanos end = 0;
  collector_.runtime.pause([&] {
    start = monotonic_now();
    work();
    end = monotonic_now();
  });
  sum_of_pauses_ += end - start;
  longest_pause_ = std::max(longest_pause_, end - start);
  report_phase(name, true, start, end);
}

void Cycle::concurrently(std::string_view name, Step step) {
  const Nanos start = monotonic_now();
  (this->*step)();
  report_phase(name, false, start, monotonic_now());
}

void Cycle::report_phase(std::string_view name, bool is_pause, Nanos start, Nanos end) const {
  publish([&] { return PhaseEnded{plan_.id, name, is_pause, start, end}; });
}

void Cycle::report_cycle(HeapUsage before) {
  const HeapUsage after = heap_.space.usage();
  outcome_.end = monotonic_now();
  outcome_.old_bytes = heap_.space.old_bytes();
  outcome_.retained_bytes = collector_.retained_bytes = after.used - std::min(after.used, heap_.space.eden_bytes());
  publish([&] {
    return CycleEnded{.id = plan_.id,
                      .name = plan_.scope == Scope::kMinor ? "Godwit Minor" : "Godwit Major",
                      .cause = plan_.cause,
                      .start = outcome_.start,
                      .end = outcome_.end,
                      .sum_of_pauses = sum_of_pauses_,
                      .longest_pause = longest_pause_,
                      .before = before,
                      .after = after,
                      .heap_start = heap_.space.regions().begin(),
                      .heap_reserved = heap_.space.regions().size()};
  });
}

}  // namespace godwit::gc

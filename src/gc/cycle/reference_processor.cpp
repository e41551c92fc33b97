#include "gc/cycle/reference_processor.h"

#include <algorithm>
#include <limits>

namespace godwit::gc {
namespace {

constexpr std::int64_t kSoftMillisPerFreeMiB = 1000;  // HotSpot's default.

ReferenceKind kind_of(const Object& reference) { return reference.shape().reference_kind; }

}  // namespace

void ReferenceProcessor::prepare(const Plan& plan, std::size_t free_bytes) {
  if (plan.effort == Effort::kLastResort) {
    keep_soft_since_ = std::numeric_limits<std::int64_t>::max();
  } else {
    keep_soft_since_ = soft_clock_ - static_cast<std::int64_t>(free_bytes / kMiB) * kSoftMillisPerFreeMiB;
  }
}

bool ReferenceProcessor::is_held_strongly(Object& reference) {
  if (kind_of(reference) == ReferenceKind::kFinal) {
    return address_in(raw(field(reference, &ReferenceLayout::next)).load()) != 0;  // Its finalizer is due.
  }
  if (kind_of(reference) != ReferenceKind::kSoft) return false;
  const auto& timestamp = reference.at<std::atomic<std::int64_t>>(runtime_.reference_layout().soft_timestamp);
  // The program's clock reads zero until the first cycle has set it.
  return std::max(timestamp.load(std::memory_order_relaxed), first_millis_) >= keep_soft_since_;
}

Slot* ReferenceProcessor::discover(Object& reference) {
  Slot& slot = field(reference, &ReferenceLayout::referent);
  const Address referent = heap_.resolve(raw(slot).load());
  if (referent == 0 || heap_.marks.is_alive(referent, Strength::kWeak) || is_held_strongly(reference)) return nullptr;
  const Locked locked(lock_);
  discovered_.push_back(&reference);
  if (kind_of(reference) == ReferenceKind::kFinal) new_finals_.push_back(&reference);
  return &slot;
}

void ReferenceProcessor::visit_new_final_referents(FunctionRef<void(Slot&)> visit) {
  std::vector<Object*> finals;
  {
    const Locked locked(lock_);
    finals.swap(new_finals_);
  }
  for (Object* reference : finals) visit(field(*reference, &ReferenceLayout::referent));
}

bool ReferenceProcessor::clear_if_dead(Slot& slot, Strength strength) {
  for (StoredRef seen = raw(slot).load(); has_any(seen, heap_.colors.traced_bits());) {
    const Address referent = heap_.resolve(seen);
    if (referent == 0 || heap_.marks.is_alive(referent, strength)) {
      heap_.update(slot, heap_.is_in_old_object(slot));
      break;
    }
    if (raw(slot).compare_exchange_strong(seen, kSettledNull)) return true;
  }
  return false;
}

void ReferenceProcessor::clear_dead() {
  {
    const Locked locked(lock_);
    cleared_ = std::exchange(discovered_, {});
  }
  std::erase_if(cleared_, [&](Object* reference) {
    Slot& slot = field(*reference, &ReferenceLayout::referent);
    if (kind_of(*reference) == ReferenceKind::kFinal) {  // Keeps its referent, for the finalizer.
      const Address referent = heap_.load(slot);
      return referent == 0 || heap_.marks.is_alive(referent, Strength::kWeak);
    }
    return !clear_if_dead(slot, kind_of(*reference) == ReferenceKind::kPhantom ? Strength::kPhantom : Strength::kWeak);
  });
  const auto clear_chunk = [&](std::span<Slot> slots) {
    for (Slot& slot : slots) clear_if_dead(slot, Strength::kPhantom);
  };
  heap_.weak_roots.for_each_chunk(clear_chunk);
  if (heap_.colors.scope() == Scope::kMajor) heap_.class_roots.for_each_chunk(clear_chunk);
}

std::array<std::size_t, 5> ReferenceProcessor::cleared_counts() const {
  std::array<std::size_t, 5> counts{};
  for (const Object* reference : cleared_) ++counts[static_cast<std::size_t>(kind_of(*reference))];
  return counts;
}

// The store barrier of a thread that is no mutator, outside marking.
void ReferenceProcessor::store(Slot& slot, Address value) {
  heap_.remember(slot);
  raw(slot).store(colored(value, heap_.colors.masks().store_good), std::memory_order_release);
}

void ReferenceProcessor::enqueue() {
  soft_clock_ = monotonic_now() / kNanosPerMilli;
  runtime_.advance_soft_clock(soft_clock_);
  if (cleared_.empty()) return;

  // The handler only ever takes the whole list, so we can take it too, and put back a longer one.
  const Word good = heap_.colors.masks().store_good;
  Address head = heap_.resolve(raw(pending_list_).exchange(colored(0, good)));
  for (Object* original : std::exchange(cleared_, {})) {
    Object& reference = *pointer_to<Object>(heap_.relocator.forward(address_of(original), heap_.colors.scope()));
    if (kind_of(reference) == ReferenceKind::kFinal) {
      store(field(reference, &ReferenceLayout::next), address_of(&reference));
    }
    store(field(reference, &ReferenceLayout::discovered), std::exchange(head, address_of(&reference)));
  }
  store(pending_list_, head);
  const Locked locked(lock_);
  enqueued_.notify_all();
}

void ReferenceProcessor::wait_for_pending() {
  const Locked locked(lock_);
  while (!has_pending()) enqueued_.wait(lock_);
}

}  // namespace godwit::gc

#include "gc/cycle/relocator.h"

#include <sched.h>

#include <algorithm>
#include <cstring>

#include "base/text/format.h"
#include "gc/cycle/workers.h"

namespace godwit::gc {
namespace {

constexpr int kSpinsBeforeYield = 200;
constexpr std::size_t kMaxPieceSize = 32 * kKiB;

/// The bits of the words that an object covers in the block where it starts.
Word words_covered(Address object, std::size_t size) {
  const Word first = bit_in_block(object);
  return (size < kBlockSize ? first << (size / kWordSize) : 0) - first;
}

template <typename Condition>
void spin_until(Condition condition) {
  for (int spins = 0; !condition(); ++spins) {
    if (spins > kSpinsBeforeYield) sched_yield();
  }
}

}  // namespace

void Relocator::pin(Address object) {
  const Locked locked(pins_lock_);
  pins_.push_back(&regions_.region_of(object));
}

void Relocator::unpin(Address object) {
  const Locked locked(pins_lock_);
  const auto pin = std::ranges::find_last(pins_, &regions_.region_of(object));
  if (pin.empty()) fatal("an object was unpinned more often than it was pinned");
  pin.front() = pins_.back();
  pins_.pop_back();
}

void Relocator::forget(Scope scope) {
  for (const Scope covered : {Scope::kMinor, scope}) {
    for (const Forwarding& forwarding : forwardings(covered).all()) forwarding.region.forwarding(covered) = nullptr;
    forwardings(covered).count = 0;
  }
}

void Relocator::schedule(Region& region, Age new_age, Scope scope) {
  ++forwardings(scope).count;
  region.forwarding(scope) = new (&forwardings(scope).all().back()) Forwarding(region, new_age);
}

void Relocator::uncommit() {
  for (const Forwardings& each : forwardings_) discard(each.memory, each.all().size_bytes());
}

void Relocator::spare_pinned(Scope scope) {
  const Locked locked(pins_lock_);
  for (Region* region : pins_) {
    if (std::exchange(region->forwarding(scope), nullptr) == nullptr) continue;
    space_.keep(*region, region->is_old() ? Age::kOld : Age::kSurvivor);
  }
}

void Relocator::relocate(Scope scope, unsigned workers) {
  Tasks tasks(forwardings(scope).count);
  run_on_workers(workers, [&] {
    Destination destination;
    tasks.take_all([&](std::size_t task) {
      Forwarding& forwarding = forwardings(scope).all()[task];
      const bool is_spared = forwarding.region.forwarding(scope) == nullptr;
      if (!is_spared) evacuate(forwarding, destination);
    });
  });
}

void Relocator::move_on_demand(Forwarding& forwarding, Address object) {
  const Nanos start = start_of<BarrierRelocated>();
  Destination destination;
  // Blocks picked from many regions would use up the reserve and free nothing.
  if (!move_block(forwarding, align_down(object, kBlockSize), destination)) evacuate(forwarding, destination);
  if (destination.copied == 0 || Mutator::current_or_null() == nullptr) return;
  publish_non_reentrant([&] { return BarrierRelocated{destination.copied, start, monotonic_now()}; });
}

void Relocator::evacuate(Forwarding& forwarding, Destination& destination) {
  const Address begin = regions_.begin_of(forwarding.region);
  for (Address block = begin; block < begin + kRegionSize && !forwarding.is_emptied; block += kBlockSize) {
    if (marks_.live().bits_for(block) == 0) continue;
    while (!move_block(forwarding, block, destination)) take_reserve(destination);
  }
  if (!forwarding.is_emptied.exchange(true)) {
    remembered_.forget(forwarding.region);
    space_.free(forwarding.region);
  }
  if (std::exchange(destination.has_reserve, false)) is_reserve_taken_ = false;
}

// The thread has claimed no block meanwhile, so whoever has the reserve is not waiting for it.
void Relocator::take_reserve(Destination& destination) {
  spin_until([&] { return !is_reserve_taken_ && !is_reserve_taken_.exchange(true); });
  destination.has_reserve = true;
}

bool Relocator::move_block(Forwarding& forwarding, Address block, Destination& destination) {
  Forwarding::Entry& entry = forwarding.entry_for(block);
  Address state = Forwarding::kUnmoved;
  spin_until([&] {
    state = entry.target.load(std::memory_order_acquire);
    return state > Forwarding::kClaimed ||
           (state == Forwarding::kUnmoved && entry.target.compare_exchange_weak(state, Forwarding::kClaimed));
  });
  if (state != Forwarding::kUnmoved) return true;
  const Address target = copy_block(forwarding, block, destination);
  entry.target.store(target, std::memory_order_release);
  return target != Forwarding::kUnmoved;
}

Address Relocator::copy_block(Forwarding& forwarding, Address block, Destination& destination) {
  const Word starts = marks_.live().bits_for(block);
  if (starts == 0) fatal(format("a reference near {:#x} was hidden from the collector, and its object is gone", block));

  std::size_t total = 0;
  Word live_words = 0;
  for_each_in_block(block, starts, [&](Address object) {
    const std::size_t size = pointer_to<Object>(object)->size();
    total += size;
    live_words |= words_covered(object, size);
  });
  forwarding.entry_for(block).live_words = live_words;

  const Address target = allocate(destination, forwarding.new_age, total);
  if (target == 0) return Forwarding::kUnmoved;
  Address copy = target;
  for_each_in_block(block, starts, [&](Address object) {
    const std::size_t size = pointer_to<Object>(object)->size();
    std::memcpy(pointer_to<void>(copy), pointer_to<void>(object), size);
    if (forwarding.new_age == Age::kOld) remember_slots(*pointer_to<Object>(copy));
    copy += size;
  });
  return target;
}

// Pieces grow with what the thread has copied, so that what it leaves unused stays in proportion.
Address Relocator::allocate(Destination& destination, Age age, std::size_t size) {
  Piece& piece = age == Age::kOld ? destination.old : destination.survivor;
  if (piece.size() < size) {
    const bool is_exact = size > 2 * kBlockSize || destination.has_reserve;
    const std::size_t wanted = std::min(align_down(destination.copied / 8, kWordSize), kMaxPieceSize);
    const Piece fresh = space_.carve_for_relocation(age, size, is_exact ? size : wanted, destination.has_reserve);
    if (fresh.size() == 0) return 0;
    if (is_exact) {
      destination.copied += size;
      return fresh.begin;
    }
    piece = fresh;
  }
  destination.copied += size;
  return std::exchange(piece.begin, piece.begin + size);
}

// No other thread can see the copy yet, and its colours tell which slots need remembering.
void Relocator::remember_slots(Object& copy) {
  for_each_slot(copy, [&](Slot& slot) {
    const StoredRef ref = raw(slot).load(std::memory_order_relaxed);
    if (address_in(ref) == 0) {
      raw(slot).store(kSettledNull, std::memory_order_relaxed);
    } else if (has_any(ref, kMinorBits)) {
      remembered_.add(slot);
    }
  });
}

}  // namespace godwit::gc

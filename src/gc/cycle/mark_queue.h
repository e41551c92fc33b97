// Marking work on its way from a mutator to a worker, or from one worker to another.
#pragma once

#include <atomic>
#include <vector>

#include "base/mutex.h"
#include "gc/slot.h"

namespace godwit::gc {

/// An object to mark and scan, or a stretch of a marked array's slots, in one word.
class MarkTask {
 public:
  static constexpr std::size_t kMaxSlots = 512;

  MarkTask() = default;
  explicit MarkTask(Address object) : bits_(object << kCountBits) {}
  explicit MarkTask(std::span<Slot> slots) : bits_(address_of(slots.data()) << kCountBits | slots.size()) {}

  Address address() const { return bits_ >> kCountBits; }
  /// Zero for an object.
  std::size_t slot_count() const { return static_cast<std::uint16_t>(bits_); }

 private:
  static constexpr int kCountBits = 16;

  Word bits_ = 0;
};

using MarkTasks = std::vector<MarkTask>;

class MarkQueue : Pinned {
 public:
  /// A mutator collects objects in a `buffer` of its own, and hands them over when it is full or at a handshake.
  void add(MarkTasks& buffer, Address object) {
    if (buffer.empty()) open(buffer);
    buffer.emplace_back(object);
    if (buffer.size() == kBufferLength) flush(buffer);
  }
  void flush(MarkTasks& buffer);

  /// A worker joins, and later calls `take` until it returns false: when no worker has anything left.
  void join();
  bool take(MarkTasks& tasks);
  void share(MarkTasks tasks);
  bool has_hungry_workers() const { return hungry_.load(std::memory_order_relaxed); }

  /// Whether nothing waits here or in any mutator's buffer. In a pause, that means that marking is complete.
  bool is_exhausted();

 private:
  static constexpr std::size_t kBufferLength = 256;

  void open(MarkTasks& buffer);

  Mutex lock_{LockRank::kRegions};
  Condition changed_;
  std::vector<MarkTasks> batches_ GW_GUARDED_BY(lock_);
  unsigned busy_workers_ GW_GUARDED_BY(lock_) = 0;
  std::atomic<bool> hungry_ = false;
  std::atomic<std::size_t> open_buffers_ = 0;  // Counted, so that a pause need not look at every thread.
};

}  // namespace godwit::gc

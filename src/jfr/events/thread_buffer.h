// Carries records from the threads that commit them to the writer, without a lock.
//
// A buffer is a chain of blocks with one producer and one consumer. Its thread appends to the newest block and then
// publishes the new top; the writer reads up to that top, and frees each block that the thread has left. Blocks start
// small and double up to a limit, so an idle thread costs little.
//
// Blocks that have been left count towards a backlog. Past one mark the writer is woken. Past a second, threads wait
// for it, so nothing is lost for as long as it makes progress. Only if it stands still, as on a disk that hangs, are
// records dropped and counted: so memory stays bounded, and the program goes on. A thread that a safepoint is waiting
// for never waits, since the writer may be waiting for that safepoint.
#pragma once

#include <atomic>
#include <vector>

#include "base/function_ref.h"
#include "jfr/events/record.h"

namespace godwit::jfr {

class ThreadBuffer : Pinned {
 public:
  static constexpr std::size_t kWakeBacklog = 512 * kKiB;
  static constexpr std::size_t kMaxBacklog = 32 * kMiB;
  /// How long threads wait for a writer that makes no progress.
  static constexpr Nanos kPatience = 2 * kNanosPerSecond;

  /// Whole records of one thread, in order. `owner` holds the values of the last owner record before them, and the
  /// visitor keeps it so.
  using Visitor = FunctionRef<void(std::span<const Word> records, std::vector<Word>& owner)>;

  // Generated code appends through these three, as `append` does.

  /// The thread's buffer while that is known to have the right owner, and else null.
  static inline thread_local ThreadBuffer* ready = nullptr;
  std::atomic<Word*> top = nullptr;
  Word* end = nullptr;

  /// Made at its first use, and freed by `drain_all` once its thread has ended.
  static ThreadBuffer& current() { return current_ != nullptr ? *current_ : create(); }

  /// Visits what has been committed so far, but of each thread no more than `most_blocks`. Returns whether that was
  /// all. One thread calls it at a time.
  static bool drain_all(Visitor visit, std::size_t most_blocks = SIZE_MAX);

  /// Visits all that `drain_all` would, and leaves it there. For the same thread.
  static void peek_all(FunctionRef<void(std::span<const Word> records)> visit);

  /// `wake` is called by committing threads and by signal handlers, so it takes no lock.
  static void on_backlog(void (*wake)());
  static void wake_writer();

  /// A thread that can wait without holding up safepoints asks this after it has filled a block. If so, it helps the
  /// writer and calls the next.
  static bool is_crowded() { return backlog_.load(std::memory_order_relaxed) >= 4 * kWakeBacklog; }
  static void wait_for_room() { wait_for_backlog_below(kMaxBacklog / 2); }

  /// The size of all the records that were ever dropped.
  static std::uint64_t lost_bytes();
  static void count_loss(std::uint64_t bytes);

  ~ThreadBuffer();

  /// `cost` is asked last, for the time that the commit has taken.
  template <typename... Values>
  void append(Word tag, std::invocable auto cost, const Values&... values) {
    append_with(tag, cost, [&](RecordWriter& sink) { (sink.put(values), ...); });
  }

  /// `lay_out` is given a RecordWriter, and another if the block was too full for the first.
  void append_with(Word tag, std::invocable auto cost, const auto& lay_out) {
    for (;;) {
      Word* start = top.load(std::memory_order_relaxed);
      RecordWriter writer(std::span(start, end));
      writer.put(0);  // For the header.
      lay_out(writer);
      if (writer.fits()) [[likely]] {
        *start = std::bit_cast<Word>(RecordHeader{tag, writer.words(), RecordHeader::units_of(cost())});
        return top.store(start + writer.words(), std::memory_order_release);
      }
      if (!grow(writer.words(), tag)) return;
    }
  }

  /// This buffer's part of `drain_all`, under the same rule.
  bool drain(Visitor visit, std::size_t most_blocks);

  /// Says whose the records are from here on. Until the first call they belong to the operating system's thread.
  void set_owner(const ThreadInfo& owner);
  /// The Java id of the owner, or 0 if there is none or its description was partial.
  std::int64_t known_owner() const { return known_owner_; }

  /// Supplies what a partial ThreadInfo lacked, in whichever thread's record that stood.
  void describe(const ThreadInfo& thread);

  /// For the recorder's own threads, which must not wait for the writer.
  void never_wait() { never_waits_ = true; }
  bool is_recorders_own() const { return never_waits_; }

  /// The current thread counts as one of those for the length of the scope.
  class Impatience : Pinned {
   public:
    ~Impatience() { current().never_waits_ = earlier_; }

   private:
    const bool earlier_ = std::exchange(current().never_waits_, true);
  };

 private:
  struct Block;

  ThreadBuffer();

  static ThreadBuffer& create();
  static void close(void* buffer);
  static void add_to_backlog(std::size_t size);
  static bool wait_for_backlog_below(std::size_t limit);
  bool grow(std::size_t needed, Word tag);
  static void adopt_new_buffers();
  const Word* limit_of(const Block& block) const;
  void append_to(Block* block);

  static inline thread_local ThreadBuffer* current_ = nullptr;
  static inline std::atomic<std::size_t> backlog_ = 0;

  // The producer's.
  std::int64_t known_owner_ = 0;
  bool never_waits_ = false;
  std::atomic<Block*> newest_ = nullptr;
  std::atomic<bool> closed_ = false;

  // The consumer's, on a cache line of their own.
  alignas(64) Block* oldest_;
  const Word* read_;
  std::vector<Word> owner_;
  ThreadBuffer* next_ = nullptr;
};

}  // namespace godwit::jfr

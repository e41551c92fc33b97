// Carries records from the threads that commit them to the writer, without a lock.
//
// A buffer is a chain of blocks with one producer and one consumer. Its thread appends to the newest block and then
// publishes the new top; the writer reads up to that top, and frees each block that the thread has left. Blocks start
// small and double up to a limit, so an idle thread costs little. Those that have been left count towards a backlog:
// past one mark the writer is woken, and past another records are dropped and counted, so memory stays bounded however
// slow the disk is.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "base/function_ref.h"
#include "jfr/events/record.h"

namespace godwit::jfr {

class ThreadBuffer : Pinned {
 public:
  static constexpr std::size_t kWakeBacklog = 1 * kMiB;
  static constexpr std::size_t kMaxBacklog = 32 * kMiB;

  /// Gets a record's tag, its values and the thread that committed it.
  using Visitor = FunctionRef<void(Word tag, RecordReader values, const ThreadInfo& owner)>;

  /// Made at its first use, and freed by `drain_all` once its thread has ended.
  static ThreadBuffer& current() { return current_ != nullptr ? *current_ : create(); }

  /// Visits what has been committed so far, each thread's records in order. One thread calls it at a time.
  static void drain_all(Visitor visit);

  /// `wake` is called by committing threads, so it takes no lock.
  static void on_backlog(void (*wake)());

  /// The size of all the records that were ever dropped.
  static std::uint64_t lost_bytes();

  ~ThreadBuffer();

  /// `tag` is below 2^32 - 1.
  template <typename... Values>
  void append(Word tag, const Values&... values) {
    RecordSizer sizer;
    (sizer.put(values), ...);
    const std::size_t size = 1 + sizer.words;
    if (size > static_cast<std::size_t>(end_ - top_) && !grow(size, tag == kOwnerTag)) [[unlikely]] {
      return;
    }
    RecordWriter writer(top_);
    writer.put(size << kSizeShift | tag);
    (writer.put(values), ...);
    top_ = writer.top;
    published_top_->store(top_, std::memory_order_release);
  }

  /// Says whose the records are from here on. Until the first call they belong to the operating system's thread.
  void set_owner(const ThreadInfo& owner) {
    append(kOwnerTag, std::optional(owner));
    has_java_owner_ = owner.java_id != 0;
  }
  bool has_java_owner() const { return has_java_owner_; }

  /// For the writer's own buffer, through which it reports what others lost.
  void never_drop() { never_drops_ = true; }

 private:
  struct Block;

  static constexpr unsigned kSizeShift = 32;
  static constexpr Word kOwnerTag = (Word{1} << kSizeShift) - 1;

  ThreadBuffer();

  static ThreadBuffer& create();
  static void close(void* buffer);
  bool grow(std::size_t needed, bool must_keep);
  void append_to(Block* block);
  void drain(Visitor visit);
  void drain_block(Visitor visit);

  static inline thread_local ThreadBuffer* current_ = nullptr;

  // The producer's.
  Word* top_ = nullptr;
  Word* end_ = nullptr;
  std::atomic<const Word*>* published_top_ = nullptr;
  bool has_java_owner_ = false;
  bool never_drops_ = false;

  std::atomic<Block*> newest_ = nullptr;
  std::atomic<bool> closed_ = false;

  // The consumer's.
  Block* oldest_;
  const Word* read_;
  std::vector<Word> owner_record_;
  ThreadBuffer* next_ = nullptr;
};

}  // namespace godwit::jfr

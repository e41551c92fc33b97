// Takes records from the threads' buffers and encodes them.
//
// The writer thread does that nearly always. So do a thread that commits flat out, and the collector before it frees
// metadata. So it has a lock, which is never held while a thread waits for the disk or for a safepoint.
#pragma once

#include "base/mutex.h"
#include "jfr/output/chunk_writer.h"

namespace godwit::vm {
struct FreeingMetadata;
}

namespace godwit::jfr {

class Writer : Pinned {
 public:
  /// More than this is written at once, while it is still in the processor's cache.
  static constexpr std::size_t kLargestFlush = 1 * kMiB;

  // For any thread.

  Nanos wall_time_of(Nanos time) const { return wall_offset_ + time; }
  Nanos chunk_start() const { return chunk_start_; }
  /// `work` is brief.
  void with_chunk(FunctionRef<void(ChunkWriter&)> work);
  void forget(const vm::FreeingMetadata& dead);
  /// What the thread that boots the VM has spent on starting its recordings.
  void charge_start(Nanos time) { time_of_start_ = time; }
  /// For a safe thread that commits flat out: encodes its own records, unless another thread is at that. They are still
  /// in its cache, and to fetch their memory back from the writer's would take it longer than this does.
  void help();

  // For the writer thread.

  /// Encodes what has been committed, or of each thread that many blocks. Returns whether that was all.
  bool collect(std::size_t most_blocks = SIZE_MAX);
  /// Only what this thread has committed.
  void collect_own();
  /// Drops what has been committed while nothing was recording.
  void discard();
  /// It follows on a flush that ended one. After any other, it starts afresh and drops what has been committed.
  void begin_chunk();
  /// Of what has been collected. It is valid until the next flush.
  ChunkUpdate flush(Flush kind, HeaderCopy copy);
  /// godwit.RecorderCost
  void commit_costs();

  std::size_t unflushed_size() const;
  std::uint64_t size_after_first_flush() const;

  /// After a crash, when the other threads may never answer.
  void avoid_safepoints() { avoids_safepoints_ = true; }

 private:
  bool drain(std::size_t most_blocks) GW_REQUIRES(lock_);
  static void drain_own(ChunkWriter& chunk, std::size_t most_blocks);
  void complete_threads();

  mutable Mutex lock_{LockRank::kRecorderData};
  ChunkWriter chunk_ GW_GUARDED_BY(lock_);
  const Nanos wall_offset_ = chunk_.wall_time_of(0);
  std::atomic<Nanos> chunk_start_ = 0;
  std::atomic<bool> has_helper_ = false;
  std::atomic<Nanos> time_of_helpers_ = 0;
  std::atomic<Nanos> time_of_start_ = 0;

  std::uint64_t first_flush_size_ = 0;
  std::uint64_t reported_loss_ = 0;
  std::uint64_t flush_count_ = 0;
  std::uint64_t bytes_of_constants_ = 0;  // With checkpoints and metadata: all but the events.
  const Nanos made_ = monotonic_now();
  Nanos last_steering_ = 0;
  bool has_ended_chunk_ = false;
  bool avoids_safepoints_ = false;
};

}  // namespace godwit::jfr

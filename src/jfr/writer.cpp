#include "jfr/writer.h"

#include <algorithm>

#include "base/text/format.h"
#include "jfr/events/commit.h"
#include "jfr/sampling/sampler.h"
#include "jfr/sampling/signals.h"
#include "jfr/service_thread.h"
#include "vm/threads/safepoint.h"

namespace godwit::jfr {

void Writer::with_chunk(FunctionRef<void(ChunkWriter&)> work) {
  const Locked locked(lock_);
  work(chunk_);
}

bool Writer::drain(std::size_t most_blocks) {
  return ThreadBuffer::drain_all(
      [chunk = &chunk_](std::span<const Word> records, std::vector<Word>& owner) { chunk->add(records, owner); },
      most_blocks);
}

void Writer::drain_own(ChunkWriter& chunk, std::size_t most_blocks) {
  ThreadBuffer::current().drain(
      [&](std::span<const Word> records, std::vector<Word>& owner) { chunk.add(records, owner); }, most_blocks);
}

void Writer::forget(const vm::FreeingMetadata& dead) {
  collect_samples();
  const Locked locked(lock_);
  drain(SIZE_MAX);
  chunk_.constants().forget_metadata(dead);
}

void Writer::help() {
  constexpr std::size_t kBlocks = 4;
  constexpr std::size_t kMostUnflushed = 3 * kLargestFlush;  // Beyond that it is the disk that is behind.
  if (has_helper_.exchange(true)) return;
  bool needs_flush = false;
  with_chunk([&](ChunkWriter& chunk) {
    const std::size_t before = chunk.unflushed_size();
    if (before >= kMostUnflushed) return;
    const Nanos start = monotonic_now();
    drain_own(chunk, kBlocks);
    time_of_helpers_ += monotonic_now() - start;
    needs_flush = before < kLargestFlush && chunk.unflushed_size() >= kLargestFlush;
  });
  has_helper_ = false;
  if (needs_flush) ThreadBuffer::wake_writer();
}

bool Writer::collect(std::size_t most_blocks) {
  collect_samples();
  const Nanos now = monotonic_now();
  const std::uint64_t lost = ThreadBuffer::lost_bytes();
  // Whatever the settings: no recording may pass for complete when it is not.
  if (const std::uint64_t amount = lost - std::exchange(reported_loss_, lost); amount != 0) {
    commit_detail::append(index_of("jdk.DataLoss"), false, 0, now, amount, lost);
  }
  const Locked locked(lock_);
  // Often at first, while the line rests on a short measurement.
  if (now - last_steering_ > std::min(kNanosPerSecond / 4, (now - made_) / 8)) {
    chunk_.tick_scale().steer();
    last_steering_ = now;
  }
  return drain(most_blocks);
}

void Writer::collect_own() {
  with_chunk([](ChunkWriter& chunk) { drain_own(chunk, SIZE_MAX); });
}

void Writer::discard() {
  collect_samples();
  const Locked locked(lock_);
  drain(SIZE_MAX);
  chunk_.begin_chunk(0);
  has_ended_chunk_ = false;
}

void Writer::begin_chunk() {
  const Locked locked(lock_);
  if (!std::exchange(has_ended_chunk_, false)) {
    drain(SIZE_MAX);
    chunk_.begin_chunk(monotonic_now());
    reported_loss_ = ThreadBuffer::lost_bytes();
  }
  chunk_start_ = chunk_.start();
  first_flush_size_ = 0;
}

void Writer::complete_threads() {
  std::vector<std::int64_t> ids;
  with_chunk([&](ChunkWriter& chunk) { ids = chunk.constants().partial_threads(); });
  if (ids.empty() || avoids_safepoints_) return;
  // Those that have unmounted meanwhile have named themselves.
  const auto is_wanted = [&](vm::Thread& thread) {
    return std::ranges::binary_search(ids, thread.virtual_thread_id.load());
  };
  {
    const RunningScope running;
    vm::handshake_some(is_wanted, [&](vm::Thread& thread) {
      if (is_wanted(thread)) ThreadBuffer::current().describe(*info_of(thread.current_identity().get()));
    });
  }
  // A platform thread that has just been started describes itself once it has a processor.
  constexpr timespec kNap{0, 200'000};
  for (const Nanos deadline = monotonic_now() + 20 * kNanosPerMilli;; nanosleep(&kNap, nullptr)) {
    const Locked locked(lock_);
    // Only descriptions are taken from what has come since, or its events could bring more threads to name.
    ThreadBuffer::peek_all([chunk = &chunk_](std::span<const Word> records) { chunk->add_descriptions(records); });
    if (chunk_.constants().partial_threads().empty() || monotonic_now() > deadline) return;
  }
}

ChunkUpdate Writer::flush(Flush kind, HeaderCopy copy) {
  complete_threads();
  const Locked locked(lock_);
  const std::size_t event_bytes = chunk_.unflushed_size();
  const ChunkUpdate update = chunk_.flush(monotonic_now(), kind, copy);
  if (update.begins_chunk()) first_flush_size_ = update.size();
  ++flush_count_;
  // Under the same lock, or the collector could add events to a chunk that has been written for the last time.
  has_ended_chunk_ = kind == Flush::kEndsChunk;
  if (has_ended_chunk_) chunk_.begin_chunk(0);
  bytes_of_constants_ += update.tail.size() - event_bytes;
  return update;
}

void Writer::commit_costs() {
  if (!is_enabled<"godwit.RecorderCost">()) return;
  collect();
  const Nanos now = monotonic_now();
  const auto add = [&](std::string_view name, std::uint64_t count, std::uint64_t bytes, Nanos time) {
    if (count != 0) commit<"godwit.RecorderCost">(now, name, count, bytes, time);
  };
  const Nanos clock_read = time_of_one(monotonic_now);
  with_chunk([&](ChunkWriter& chunk) {
    chunk.metadata().prepare();
    for (TypeId id = 0; id < chunk.layouts().size(); ++id) {
      const Layout* type = chunk.layouts()[id].get();
      if (type == nullptr) continue;
      // The timing of one of the VM's events leaves out its own first reading of the clock, and the site's.
      const Nanos untimed = id < kFirstJavaId && type->cost != 0 ? 2 * clock_read : 0;
      add(type->name, type->count, type->bytes, type->cost * RecordHeader::kCostUnit + type->count * untimed);
    }
  });
  for (TypeIndex type = 0; type < kTypeCount; ++type) {
    const std::uint64_t count = TurnedAway::count(type);
    if (count == 0) continue;
    const Nanos time = TurnedAway::time(type);
    const Nanos each = kSchema[type].has(field::kDuration) ? 2 * clock_read : time_of_one(throttle_clock);
    add(format("{}, turned away", kSchema[type].name), count, 0, time != 0 ? time : static_cast<Nanos>(count) * each);
  }
  const SignalCost signals = signal_cost();
  add("JFR Sampler", signals.count, 0, signals.time);
  add("JFR Start", time_of_start_ != 0 ? 1 : 0, 0, time_of_start_);
  // With the flush that is to follow.
  add("JFR Writer", flush_count_ + 1, bytes_of_constants_, read_clock(CLOCK_THREAD_CPUTIME_ID) + time_of_helpers_);
}

std::size_t Writer::unflushed_size() const {
  const Locked locked(lock_);
  return chunk_.unflushed_size();
}

std::uint64_t Writer::size_after_first_flush() const {
  const Locked locked(lock_);
  return first_flush_size_ == 0 ? 0 : chunk_.size() - first_flush_size_;
}

}  // namespace godwit::jfr

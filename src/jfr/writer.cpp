#include "jfr/writer.h"

#include <algorithm>

#include "jfr/events/commit.h"
#include "jfr/service_thread.h"
#include "jfr/sources/sampler.h"
#include "vm/classes/unloading/unloading.h"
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

void Writer::forget(const vm::FreeingMetadata& dead) {
  collect_samples();
  const Locked locked(lock_);
  drain(SIZE_MAX);
  chunk_.constants().forget_metadata(dead.classes, dead.loaders);
}

void Writer::help() {
  constexpr std::size_t kBlocks = 2;
  constexpr std::size_t kMostUnflushed = 3 * kMiB;  // Beyond that it is the disk that is behind.
  const Locked locked(lock_);
  if (chunk_.unflushed_size() >= kMostUnflushed) return;
  const Nanos start = monotonic_now();
  drain(kBlocks);
  time_of_helpers_ += monotonic_now() - start;
}

bool Writer::collect(std::size_t most_blocks) {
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

void Writer::discard() {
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

void Writer::name_virtual_threads() {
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
  const Locked locked(lock_);
  // Only descriptions are taken from what has come since, or its events could bring more threads to name.
  ThreadBuffer::peek_all([chunk = &chunk_](std::span<const Word> records) { chunk->add_descriptions(records); });
}

ChunkUpdate Writer::flush(Flush kind) {
  name_virtual_threads();
  const Locked locked(lock_);
  const std::size_t event_bytes = chunk_.unflushed_size();
  const ChunkUpdate update = chunk_.flush(monotonic_now(), kind);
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
  with_chunk([&](ChunkWriter& chunk) {
    for (const std::unique_ptr<Layout>& type : chunk.layouts()) {
      if (type == nullptr || type->count == 0) continue;
      commit<"godwit.RecorderCost">(now, type->name, type->count, type->bytes, type->cost * RecordHeader::kCostUnit);
    }
  });
  commit<"godwit.RecorderCost">(now, "JFR Writer", flush_count_, bytes_of_constants_,
                                read_clock(CLOCK_THREAD_CPUTIME_ID) + time_of_helpers_);
  if (const SamplerCost sampler = sampler_cost(); sampler.ticks != 0) {
    commit<"godwit.RecorderCost">(now, "JFR Sampler", sampler.ticks, 0, sampler.time);
  }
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

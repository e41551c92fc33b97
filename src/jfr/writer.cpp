#include "jfr/writer.h"

#include <algorithm>

#include "jfr/events/commit.h"

namespace godwit::jfr {

Writer::Writer(const Parameters& parameters, RecordingFile& file, Nanos start)
    : parameters_(parameters),
      file_(file),
      chunk_(start, wall_clock_now() - (monotonic_now() - start)),
      periodic_(parameters, file.path(), start),
      next_flush_(start),
      reported_loss_(ThreadBuffer::lost_bytes()) {
  ThreadBuffer::current().never_drop();
  periodic_.begin_chunk();
}

Nanos Writer::step(Nanos now) {
  const Nanos next_periodic = periodic_.run_due(now);
  collect();
  if (chunk_.size() >= parameters_.max_chunk_size) {
    end_chunk(/*is_last=*/false);
    chunk_.rotate();
    periodic_.begin_chunk();
  } else if (now >= next_flush_) {
    file_.update(chunk_.flush(now, /*is_last=*/false));
  }
  if (now >= next_flush_) next_flush_ = next_due(next_flush_, parameters_.flush_interval, now);
  return std::min(next_periodic, next_flush_);
}

void Writer::finish() { end_chunk(/*is_last=*/true); }

void Writer::collect() {
  report_loss();
  ThreadBuffer::drain_all(
      [this](Word event, RecordReader values, const ThreadInfo& owner) { chunk_.add_event(event, values, owner); });
}

void Writer::report_loss() {
  const std::uint64_t total = ThreadBuffer::lost_bytes();
  const std::uint64_t amount = total - std::exchange(reported_loss_, total);
  if (amount != 0) commit<"jdk.DataLoss">(monotonic_now(), amount, total);
}

void Writer::end_chunk(bool is_last) {
  periodic_.end_chunk();
  collect();
  file_.update(chunk_.flush(monotonic_now(), is_last));
}

}  // namespace godwit::jfr

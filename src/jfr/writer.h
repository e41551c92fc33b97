// The writer's work: moves events from the threads' buffers into the file, chunk by chunk.
#pragma once

#include "jfr/output/chunk_writer.h"
#include "jfr/sources/periodic.h"

namespace godwit::jfr {

/// One thread makes it and uses it. Its functions throw what RecordingFile::update does.
class Writer : Pinned {
 public:
  /// `start` is when the recording began, on the monotonic clock.
  Writer(const Parameters& parameters, RecordingFile& file, Nanos start);

  /// Does what is due, and returns when more will be.
  Nanos step(Nanos now);

  /// Writes what is left, as the end of the last chunk.
  void finish();

 private:
  void collect();
  void report_loss();
  void end_chunk(bool is_last);

  const Parameters& parameters_;
  RecordingFile& file_;
  ChunkWriter chunk_;
  PeriodicEvents periodic_;
  Nanos next_flush_;
  std::uint64_t reported_loss_;
};

}  // namespace godwit::jfr

// Encodes records as the chunks of a .jfr file.
//
// Every flush leaves the chunk complete, so that the file is never in a state that a reader would refuse. The next
// flush writes over the metadata, which stays last because some readers stop there:
//
//   | header | events | checkpoint | events | checkpoint | metadata |
//                                  ^ the latest flush wrote from here, and rewrote the header
#pragma once

#include <string>

#include "jfr/output/constants.h"
#include "jfr/output/recording_file.h"

namespace godwit::jfr {

/// A tick is a nanosecond of the monotonic clock.
class ChunkWriter {
 public:
  static constexpr std::size_t kHeaderSize = 68;

  /// `wall_time` is the same moment as `start`. Readers keep the first chunk's mapping, so it is never adjusted.
  ChunkWriter(Nanos start, Nanos wall_time);

  void add_event(TypeIndex event, RecordReader values, const ThreadInfo& owner);

  /// What to write so that the file holds every event added so far.
  FileUpdate flush(Nanos now, bool is_last);

  /// Right after a flush: later events go into a new chunk.
  void rotate();

  /// Of the current chunk, without the constants of events that are not yet flushed.
  std::uint64_t size() const { return flushed_size_ + records_.size() + metadata_.size(); }

 private:
  void add_field(const FieldType& type, RecordReader& values, const ThreadInfo& owner);
  void add_checkpoint(Nanos now);
  std::string header(bool is_last) const;

  const Nanos wall_offset_;
  const std::string metadata_;
  Constants constants_;
  Encoder records_;  // Not yet flushed.
  Encoder body_;     // Of the record being encoded.

  Nanos start_;
  Nanos end_;
  std::uint64_t file_offset_ = 0;
  // These count from the chunk's first byte.
  std::uint64_t flushed_size_ = kHeaderSize;  // Up to the metadata.
  std::uint64_t last_checkpoint_ = 0;
};

}  // namespace godwit::jfr

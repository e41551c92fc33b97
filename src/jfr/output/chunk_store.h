// The chunks that one recording keeps, one after another in a file.
#pragma once

#include <deque>
#include <memory>

#include "jfr/output/chunk.h"
#include "jfr/output/recording_file.h"

namespace godwit::jfr {

/// Which chunks are wanted. The newest of those in the period always is.
struct Retention {
  std::uint64_t max_size = 0;  // 0 for no limit, as in the next.
  Nanos max_age = 0;
  Nanos begin = INT64_MIN;
  Nanos end = INT64_MAX;
};

/// Its functions throw what RecordingFile's do.
class ChunkStore {
 public:
  struct Range {
    std::uint64_t offset;
    std::uint64_t size;
  };

  ChunkStore(std::unique_ptr<RecordingFile> file, Retention limits) : file_(std::move(file)), limits_(limits) {}

  /// `is_last` tells readers that no chunk will follow.
  void write(const ChunkUpdate& update, bool is_last = false);

  /// Cuts the file down to its limits. Between these calls it may be half as large again, so that a byte is moved twice
  /// at most, on average.
  void trim();

  bool is_empty() const { return chunks_.empty(); }
  bool has_dropped_chunks() const { return has_dropped_chunks_; }
  const File& contents() const { return file_->contents(); }
  /// Where the chunks are that are within both the store's limits and these. It may be empty.
  Range find(const Retention& wanted = {}) const;
  Range newest() const { return {chunks_.back().offset, chunks_.back().size}; }

 private:
  struct Chunk {
    std::uint64_t offset;
    std::uint64_t size;
    Nanos start;
    Nanos end;
  };

  std::unique_ptr<RecordingFile> file_;
  Retention limits_;
  std::deque<Chunk> chunks_;
  bool has_dropped_chunks_ = false;
};

}  // namespace godwit::jfr

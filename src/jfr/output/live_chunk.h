// A file of jdk.jfr's repository, which event streams read while it grows.
#pragma once

#include "jfr/output/chunk.h"
#include "jfr/output/chunk_store.h"

namespace godwit::jfr {

/// Its functions throw what File's do.
class LiveChunk {
 public:
  explicit LiveChunk(const std::string& path) : file_(File::open(path)) {}

  /// Begins with what has been kept in memory, and goes on with the newest chunk of that.
  void take_over(const ChunkStore& memory);

  /// After a failure the file holds the chunk as it was, finished.
  void write(const ChunkUpdate& update);

  /// `is_last` ends the streams that read it.
  void finish(bool is_last) const;

 private:
  void set_byte(std::size_t place, char value) const;

  File file_;
  std::uint64_t offset_ = 0;
  std::uint64_t size_ = 0;
  char flags_ = 0;
  std::uint64_t changes_ = 0;
};

}  // namespace godwit::jfr

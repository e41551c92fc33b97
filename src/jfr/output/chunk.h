// What passes from the encoder to the files.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/clock.h"

namespace godwit::jfr {

inline constexpr std::size_t kChunkHeaderSize = 68;
/// The header's byte that is 0 in a finished chunk, 255 while the header changes, and else counts its changes.
inline constexpr std::size_t kChunkStateOffset = 64;
inline constexpr std::size_t kChunkFlagsOffset = 67;
inline constexpr char kLastChunkFlag = 2;

enum class Flush : std::uint8_t {
  kQuiet,
  kAnnounced,  // An event stream tells its onFlush actions.
  kEndsChunk,
};

/// A chunk has grown.
struct ChunkUpdate {
  std::string_view header;  // It says that the chunk is finished.
  std::uint64_t tail_offset;
  std::string_view tail;
  Nanos start;
  Nanos end;

  bool begins_chunk() const { return tail_offset == kChunkHeaderSize; }
  std::uint64_t size() const { return tail_offset + tail.size(); }
};

}  // namespace godwit::jfr

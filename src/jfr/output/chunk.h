// What passes from the encoder to the files.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/clock.h"

namespace godwit::jfr {

inline constexpr std::size_t kChunkHeaderSize = 68;
inline constexpr std::size_t kChunkStateOffset = 64;
inline constexpr std::size_t kChunkFlagsOffset = 67;
inline constexpr char kLastChunkFlag = 2;

// The header's state: the chunk is finished, the header is changing, or the chunk is open and has had so many changes.
inline constexpr char kFinishedState = 0;
inline constexpr char kChangingState = -1;
constexpr char state_after(std::uint64_t changes) { return static_cast<char>(1 + changes % 254); }

enum class Flush : std::uint8_t {
  kQuiet,
  kAnnounced,  // An event stream tells its onFlush actions.
  kEndsChunk,
};

/// Whether a flush ends with a copy of the header, from which a RemoteRecordingStream brings its own up to date.
enum class HeaderCopy : bool { kNo, kYes };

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

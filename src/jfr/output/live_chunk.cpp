#include "jfr/output/live_chunk.h"

#include <system_error>

namespace godwit::jfr {

void LiveChunk::take_over(const ChunkStore& memory) {
  const ChunkStore::Range all = memory.find();
  file_.copy_from(memory.contents(), all.offset, 0, all.size);
  size_ = memory.newest().size;
  offset_ = all.size - size_;
}

void LiveChunk::write(const ChunkUpdate& update) {
  try {
    // A stream takes the state before and after it reads the header, and tries again if they differ.
    std::string header(update.header);
    header[kChunkStateOffset] = kChangingState;
    if (size_ == 0) file_.write_at(offset_, header);
    file_.write_at(offset_ + update.tail_offset, update.tail);
    set_byte(kChunkStateOffset, kChangingState);
    file_.write_at(offset_, header);
    set_byte(kChunkStateOffset, state_after(changes_++));
    size_ = update.size();
    flags_ = header[kChunkFlagsOffset];
  } catch (const std::system_error&) {
    file_.resize(offset_ + size_);
    finish(/*is_last=*/true);
    throw;
  }
}

void LiveChunk::finish(bool is_last) const {
  if (size_ == 0) return;
  if (is_last) set_byte(kChunkFlagsOffset, static_cast<char>(flags_ | kLastChunkFlag));
  set_byte(kChunkStateOffset, kFinishedState);
}

void LiveChunk::set_byte(std::size_t place, char value) const { file_.write_at(offset_ + place, {&value, 1}); }

}  // namespace godwit::jfr

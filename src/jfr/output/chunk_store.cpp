#include "jfr/output/chunk_store.h"

namespace godwit::jfr {

void ChunkStore::write(const ChunkUpdate& update, bool is_last) {
  if (update.begins_chunk() && !is_empty()) {
    if (const Range kept = find(); kept.offset > kept.size / 2) trim();
  }
  std::string header(update.header);
  if (is_last) header[kChunkFlagsOffset] |= kLastChunkFlag;
  const std::uint64_t offset = is_empty() ? 0 : newest().offset + (update.begins_chunk() ? newest().size : 0);
  file_->update({offset + update.tail_offset, update.tail, offset, header});
  if (update.begins_chunk()) chunks_.emplace_back();
  chunks_.back() = {offset, update.size(), update.start, update.end};
}

void ChunkStore::trim() {
  const Range kept = find();
  if (kept.offset == 0) return;
  file_->replace_with(contents(), kept.offset, kept.size);
  has_dropped_chunks_ = true;
  while (chunks_.front().offset < kept.offset) chunks_.pop_front();
  for (Chunk& chunk : chunks_) chunk.offset -= kept.offset;
}

ChunkStore::Range ChunkStore::find(const Retention& wanted) const {
  Range range{0, 0};
  for (std::size_t count = chunks_.size(); count != 0; --count) {
    const Chunk& chunk = chunks_[count - 1];
    if (chunk.start > wanted.end) continue;
    const auto exceeds = [&](const Retention& limits) {
      return (limits.max_size != 0 && range.size + chunk.size > limits.max_size) ||
             (limits.max_age != 0 && chunk.end < chunks_.back().end - limits.max_age);
    };
    if (chunk.end < wanted.begin || (range.size != 0 && (exceeds(limits_) || exceeds(wanted)))) break;
    range = {chunk.offset, range.size + chunk.size};
  }
  return range;
}

}  // namespace godwit::jfr

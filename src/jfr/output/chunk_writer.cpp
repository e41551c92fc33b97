#include "jfr/output/chunk_writer.h"

#include <algorithm>

#include "jfr/output/metadata.h"

namespace godwit::jfr {
namespace {

constexpr std::string_view kMagic{"FLR\0", 4};
constexpr unsigned kMajorVersion = 2;
constexpr unsigned kMinorVersion = 1;
constexpr std::uint8_t kFinishedState = 0;
constexpr unsigned kVarintsFlag = 1;
constexpr unsigned kLastChunkFlag = 2;
constexpr std::uint8_t kFlushCheckpoint = 1;

}  // namespace

ChunkWriter::ChunkWriter(Nanos start, Nanos wall_time)
    : wall_offset_(wall_time - start), metadata_(metadata_record(start)), start_(start), end_(start) {}

void ChunkWriter::add_event(TypeIndex event, RecordReader values, const ThreadInfo& owner) {
  body_.clear();
  body_.number(id_of(event));
  for (const Field& field : kSchema[event].fields) add_field(*field.type, values, owner);
  records_.record(body_);
}

void ChunkWriter::add_field(const FieldType& type, RecordReader& values, const ThreadInfo& owner) {
  switch (type.encoding) {
    case Encoding::kInt: return body_.int32(values.word());
    case Encoding::kLong: return body_.number(values.word());
    case Encoding::kLongs:
      for (const Word value : values.words()) body_.number(value);
      return;
    case Encoding::kString: return body_.string(values.text());
    case Encoding::kName: return body_.number(constants_.name_key(index_of(type.name), values.text()));
    case Encoding::kEventThread: return body_.number(constants_.thread_key(owner));
    case Encoding::kThread: return body_.number(constants_.thread_key(values.thread()));
    case Encoding::kStackTrace: return body_.number(constants_.stack_key(values.words()));
    case Encoding::kClass: return body_.number(constants_.class_key(pointer_to<vm::Class>(values.word())));
    case Encoding::kMethod: return body_.number(constants_.method_key(pointer_to<vm::Method>(values.word())));
    case Encoding::kConstant:
    case Encoding::kArray: fatal("an event has a field that only constants may have");
  }
}

FileUpdate ChunkWriter::flush(Nanos now, bool is_last) {
  end_ = std::max(now, start_ + 1);  // Streams skip a chunk that has no duration.
  add_checkpoint(now);
  const std::uint64_t tail_offset = file_offset_ + flushed_size_;
  flushed_size_ += records_.size();
  records_.raw(metadata_);
  return {tail_offset, std::exchange(records_, {}).take(), file_offset_, header(is_last)};
}

void ChunkWriter::rotate() {
  GW_ASSERT(records_.size() == 0);
  file_offset_ += size();
  flushed_size_ = kHeaderSize;
  last_checkpoint_ = 0;
  start_ = end_;
  constants_.begin_chunk();
}

void ChunkWriter::add_checkpoint(Nanos now) {
  const std::uint64_t position = flushed_size_ + records_.size();
  Encoder body;
  body.number(kCheckpointId);
  body.number(now);
  body.number(0);                                                        // Duration.
  body.number(last_checkpoint_ == 0 ? 0 : last_checkpoint_ - position);  // Readers follow this chain backwards.
  body.byte(kFlushCheckpoint);
  constants_.write_new(body);
  records_.record(body);
  last_checkpoint_ = position;
}

std::string ChunkWriter::header(bool is_last) const {
  Encoder out;
  out.raw(kMagic);
  out.big_endian(kMajorVersion, 2);
  out.big_endian(kMinorVersion, 2);
  out.big_endian(size(), 8);
  out.big_endian(last_checkpoint_, 8);
  out.big_endian(flushed_size_, 8);  // The metadata's place.
  out.big_endian(start_ + wall_offset_, 8);
  out.big_endian(end_ - start_, 8);
  out.big_endian(start_, 8);
  out.big_endian(kNanosPerSecond, 8);
  out.byte(kFinishedState);
  out.big_endian(kVarintsFlag | (is_last ? kLastChunkFlag : 0), 3);
  std::string bytes = out.take();
  GW_ASSERT(bytes.size() == kHeaderSize);
  return bytes;
}

}  // namespace godwit::jfr

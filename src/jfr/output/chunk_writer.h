// Encodes records as the chunks of a .jfr file.
//
// A chunk only grows, and every flush leaves it complete, so that it is never in a state that a reader would refuse:
//
//   | header | events | checkpoint | metadata | events | checkpoint | events | checkpoint | metadata, if changed |
//                                                                   ^ the latest flush wrote from here, and the header
#pragma once

#include <string>
#include <vector>

#include "jfr/events/ticks.h"
#include "jfr/output/chunk.h"
#include "jfr/output/constants.h"
#include "jfr/output/metadata.h"

namespace godwit::jfr {

/// How the writer encodes the records of one type, and what they have cost so far.
struct Layout {
  struct Step {
    Encoding encoding;
    std::uint16_t pool = 0;  // For Encoding::kName.
  };

  std::string name;
  std::vector<Step> steps;
  bool is_constant = false;
  /// Whether the four fields with which Java's events begin have been taken off `steps`, to be encoded with no
  /// dispatch.
  bool has_java_start = false;
  /// Whether it has those, and besides only ints, longs and strings: see `add_plain_run`.
  bool is_plain = false;

  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  std::uint64_t cost = 0;  // In RecordHeader::kCostUnit.
};

/// A tick of the file is a nanosecond of the monotonic clock, counted from this object's making.
class ChunkWriter {
 public:
  ChunkWriter();

  /// Time since 1970. Readers keep the first chunk's mapping, so it is never adjusted.
  Nanos wall_time_of(Nanos time) const { return time + wall_offset_; }

  /// For a type of Java's.
  void define(TypeId id, Layout layout);
  void forget(TypeId id) { layouts_[id].reset(); }
  /// By id, with gaps. One of the schema's is made for its first record.
  const std::vector<std::unique_ptr<Layout>>& layouts() const { return layouts_; }

  Constants& constants() { return constants_; }
  Metadata& metadata() { return metadata_; }
  TickScale& tick_scale() { return tick_scale_; }

  /// Drops whatever has not been flushed. The new chunk starts no earlier than the last one ended.
  void begin_chunk(Nanos start);

  /// As a ThreadBuffer::Visitor.
  void add(std::span<const Word> records, std::vector<Word>& owner);

  /// Takes only the descriptions of threads, from records that will be added later.
  void add_descriptions(std::span<const Word> records);

  /// What to write so that the chunk holds every event added so far. It is valid until the next flush.
  ChunkUpdate flush(Nanos now, Flush kind, HeaderCopy copy);

  Nanos start() const { return start_; }
  std::size_t unflushed_size() const { return records_.size(); }
  std::uint64_t size() const { return flushed_size_ + records_.size(); }

 private:
  /// The thread whose records are being added. Its key is looked up at the first that needs it.
  struct Owner {
    const std::vector<Word>& record;
    Key key = 0;
  };

  Layout& layout_for(TypeId id);
  const Word* add_plain_run(Layout& layout, const Word* next, const Word* end, Key thread, ByteCursor& cursor) const;
  Key key_of(Owner& owner);
  void add_fields(const Layout& layout, RecordReader values, Owner& owner, ByteCursor& out);
  void add_stack(RawStack stack, ByteCursor& out);
  Key key_for(Layout::Step step, RecordReader& values);
  void add_constant(TypeId pool, RecordReader values, std::size_t words, Owner& owner);
  Encoder& begin_checkpoint(Nanos now, std::uint8_t flags);
  void end_checkpoint();
  void add_header_copy(Nanos now, bool is_finished);
  void write_header(std::uint64_t chunk_size);

  const Nanos origin_;
  const Nanos wall_offset_;
  TickScale tick_scale_;
  std::vector<std::unique_ptr<Layout>> layouts_;
  Constants constants_;
  Metadata metadata_;
  Encoder records_;  // Not yet flushed.
  Encoder flushed_;  // This and the next are of the last update.
  Encoder header_;
  Encoder checkpoint_;  // Scratch.

  Nanos start_ = 0;
  Nanos end_ = 0;
  std::uint64_t written_metadata_version_ = 0;
  std::uint64_t header_copies_ = 0;
  // These count from the chunk's first byte.
  std::uint64_t flushed_size_ = kChunkHeaderSize;
  std::uint64_t last_checkpoint_ = 0;
  std::uint64_t last_metadata_ = 0;
};

}  // namespace godwit::jfr

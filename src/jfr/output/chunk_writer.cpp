#include "jfr/output/chunk_writer.h"

#include <algorithm>

namespace godwit::jfr {
namespace {

constexpr std::string_view kMagic{"FLR\0", 4};
constexpr unsigned kMajorVersion = 2;
constexpr unsigned kMinorVersion = 1;
constexpr unsigned kVarintsFlag = 1;
// Of a checkpoint.
constexpr std::uint8_t kAnnouncedFlag = 1;
constexpr std::uint8_t kHeaderCopyFlag = 2;

/// No word of a record takes more, counting the thread's key and the record's size towards the header.
constexpr std::size_t kMostBytesPerWord = 16;

/// A flood of events fills this much again and again.
constexpr std::size_t kMostKeptForRecords = 8 * kMiB;

Layout layout_of(const Type& type) {
  Layout layout{.name = std::string(type.name), .steps = {}, .is_constant = type.kind == TypeKind::kPooled};
  for (const Field& field : type.fields) {
    const Encoding encoding = field.type->encoding;
    const TypeIndex pool = encoding == Encoding::kName ? find_type(field.type->name).value() : 0;
    layout.steps.push_back({encoding, static_cast<std::uint16_t>(pool)});
  }
  return layout;
}

bool is_plain(Layout::Step step) {
  return step.encoding == Encoding::kInt || step.encoding == Encoding::kLong || step.encoding == Encoding::kString;
}

/// Whether a record of a plain layout has no stack, whose length follows the header and the two times.
bool lacks_stack(const Word* record) { return record[3] == 0; }

}  // namespace

ChunkWriter::ChunkWriter()
    : origin_(monotonic_now()), wall_offset_(wall_clock_now() - monotonic_now()), layouts_(id_of(kTypeCount)) {}

Layout& ChunkWriter::layout_for(TypeId id) {
  if (layouts_[id] == nullptr) [[unlikely]] {
    GW_CHECK(id < id_of(kTypeCount));
    define(id, layout_of(kSchema[id - id_of(0)]));
  }
  return *layouts_[id];
}

void ChunkWriter::define(TypeId id, Layout layout) {
  constexpr std::array kJavaStart{Encoding::kRawInstant, Encoding::kRawDuration, Encoding::kEventThread,
                                  Encoding::kStackTrace};
  std::vector<Layout::Step>& steps = layout.steps;
  const auto ends = std::ranges::mismatch(kJavaStart, steps, {}, {}, &Layout::Step::encoding);
  layout.has_java_start = ends.in1 == kJavaStart.end();
  if (layout.has_java_start) steps.erase(steps.begin(), ends.in2);
  layout.is_plain = layout.has_java_start && std::ranges::all_of(steps, is_plain);
  if (id >= layouts_.size()) layouts_.resize(id + 1);
  layouts_[id] = std::make_unique<Layout>(std::move(layout));
}

void ChunkWriter::begin_chunk(Nanos start) {
  start_ = end_ = std::max(start, end_);
  records_.clear(kMostKeptForRecords);
  flushed_size_ = kChunkHeaderSize;
  last_checkpoint_ = last_metadata_ = written_metadata_version_ = 0;
  constants_.begin_chunk();
  metadata_.drop_unregistered_types();
}

void ChunkWriter::add(std::span<const Word> records, std::vector<Word>& owner_record) {
  Owner owner{owner_record};
  records_.write(records.size() * kMostBytesPerWord, [&](ByteCursor& cursor) {
    ByteCursor out = cursor;  // A local, which the compiler can keep in a register.
    const Word* const end = records.data() + records.size();
    for (const Word* next = records.data(); next != end;) {
      const Word* const record = next;
      const auto header = std::bit_cast<RecordHeader>(*record);
      RecordReader values(record + 1);
      next += header.words;
      if (header.tag == RecordHeader::kOwnerTag) [[unlikely]] {
        owner_record.assign(values.position(), next);
        owner.key = 0;
      } else if (header.tag == RecordHeader::kDescriptionTag) [[unlikely]] {
        constants_.describe_thread(*values.thread());
      } else if (Layout& layout = layout_for(header.tag); layout.is_constant) [[unlikely]] {
        add_constant(header.tag, values, header.words, owner);
      } else if (layout.is_plain && lacks_stack(record)) {
        cursor = out;
        next = add_plain_run(layout, record, end, key_of(owner), cursor);
        out = cursor;
      } else {
        char* start = out.begin_record();
        out.number(header.tag);
        add_fields(layout, values, owner, out);
        out.end_record(start);
        ++layout.count;
        layout.bytes += out.top - start;
        layout.cost += header.cost;
      }
    }
    cursor = out;
  });
}

/// A program that commits flat out leaves long runs of one type. Bytes may alias anything, so all that the loop reads
/// is in locals. Returns the first record that is not of the run.
[[gnu::noinline]] const Word* ChunkWriter::add_plain_run(Layout& layout, const Word* next, const Word* end, Key thread,
                                                         ByteCursor& cursor) const {
  const TypeId id = std::bit_cast<RecordHeader>(*next).tag;
  const std::span<const Layout::Step> steps = layout.steps;
  const TickScale scale = tick_scale_;
  const Nanos origin = origin_;
  ByteCursor out = cursor;
  NearNumbers times;
  std::uint64_t count = 0;
  std::uint64_t cost = 0;
  for (; next != end && std::bit_cast<RecordHeader>(*next).tag == id && lacks_stack(next); ++count) {
    RecordReader values(next);
    cost += std::bit_cast<RecordHeader>(values.word()).cost;
    char* start = out.begin_record();
    out.number(id);
    times.put(scale.instant_of(static_cast<Nanos>(values.word())) - origin, out);
    const auto duration = static_cast<Nanos>(values.word());
    out.number(duration == 0 ? 0 : scale.duration_of(duration));
    out.number(thread);
    out.byte(values.word());  // No stack.
    for (const Layout::Step step : steps) {
      if (step.encoding == Encoding::kString) {
        out.string(values.any_text());
      } else {
        const Word value = values.word();
        out.number(step.encoding == Encoding::kInt ? static_cast<std::uint32_t>(value) : value);
      }
    }
    out.end_record(start);
    next = values.position();
  }
  layout.count += count;
  layout.bytes += out.top - cursor.top;
  layout.cost += cost;
  cursor = out;
  return next;
}

void ChunkWriter::add_descriptions(std::span<const Word> records) {
  while (!records.empty()) {
    const auto header = std::bit_cast<RecordHeader>(records.front());
    if (header.tag == RecordHeader::kDescriptionTag) constants_.describe_thread(*RecordReader(&records[1]).thread());
    records = records.subspan(header.words);
  }
}

Key ChunkWriter::key_of(Owner& owner) {
  if (owner.key == 0) owner.key = constants_.thread_key(RecordReader(owner.record.data()).thread());
  return owner.key;
}

[[gnu::always_inline]] inline void ChunkWriter::add_stack(RawStack stack, ByteCursor& out) {
  out.number(stack.empty() ? 0 : constants_.stack_key(stack));
}

[[gnu::always_inline]] inline void ChunkWriter::add_fields(const Layout& layout, RecordReader values, Owner& owner,
                                                           ByteCursor& out) {
  if (layout.has_java_start) {
    out.number(tick_scale_.instant_of(static_cast<Nanos>(values.word())) - origin_);
    out.number(tick_scale_.duration_of(static_cast<Nanos>(values.word())));
    out.number(key_of(owner));
    add_stack(values.words(), out);
  }
  for (const Layout::Step step : layout.steps) {
    // The commonest two, which a test reaches sooner than a jump table does.
    if (step.encoding == Encoding::kInt || step.encoding == Encoding::kLong) {
      const Word value = values.word();
      out.number(step.encoding == Encoding::kInt ? static_cast<std::uint32_t>(value) : value);
      continue;
    }
    switch (step.encoding) {
      case Encoding::kByte: out.byte(values.word()); break;
      case Encoding::kShort: out.number(static_cast<std::uint16_t>(values.word())); break;
      case Encoding::kConstant: out.number(values.word()); break;
      case Encoding::kFloat: out.big_endian(values.word(), sizeof(float)); break;
      case Encoding::kDouble: out.big_endian(values.word(), sizeof(double)); break;
      case Encoding::kInstant: out.number(values.word() - origin_); break;
      case Encoding::kRawInstant:
        out.number(tick_scale_.instant_of(static_cast<Nanos>(values.word())) - origin_);
        break;
      case Encoding::kRawDuration: out.number(tick_scale_.duration_of(static_cast<Nanos>(values.word()))); break;
      case Encoding::kLongs:
        for (const Word value : values.words()) out.number(value);
        break;
      case Encoding::kString: out.string(values.any_text()); break;
      case Encoding::kEventThread: out.number(key_of(owner)); break;
      case Encoding::kStackTrace: add_stack(values.words(), out); break;
      default: {
        RecordReader rest = values;  // So that `values` need not live in memory.
        out.number(key_for(step, rest));
        values = rest;
      }
    }
  }
}

Key ChunkWriter::key_for(Layout::Step step, RecordReader& values) {
  switch (step.encoding) {
    case Encoding::kName: return constants_.name_key(step.pool, values.text());
    case Encoding::kThread: return constants_.thread_key(values.thread());
    case Encoding::kClass: return constants_.class_key(pointer_to<vm::Class>(values.word()));
    case Encoding::kMethod: return constants_.method_key(pointer_to<vm::Method>(values.word()));
    case Encoding::kLoader: return constants_.loader_key(pointer_to<vm::Loader>(values.word()));
    default: fatal("a committed record has an array");
  }
}

void ChunkWriter::add_constant(TypeId pool, RecordReader values, std::size_t words, Owner& owner) {
  const Key key = values.word();
  Encoder fields;
  fields.write(words * kMostBytesPerWord, [&](ByteCursor& out) { add_fields(*layouts_[pool], values, owner, out); });
  constants_.add(pool - id_of(0), key).raw(fields.bytes());
}

ChunkUpdate ChunkWriter::flush(Nanos now, Flush kind, HeaderCopy copy) {
  end_ = std::max(now, start_ + 1);  // Streams skip a chunk that has no duration.
  Encoder& checkpoint = begin_checkpoint(now, kind == Flush::kAnnounced ? kAnnouncedFlag : 0);
  constants_.write_new(checkpoint);
  end_checkpoint();
  if (std::exchange(written_metadata_version_, metadata_.version()) != metadata_.version()) {
    last_metadata_ = size();
    metadata_.write(records_, now - origin_);
  }
  if (copy == HeaderCopy::kYes) add_header_copy(now, kind == Flush::kEndsChunk);
  const std::uint64_t tail_offset = std::exchange(flushed_size_, size());
  std::swap(records_, flushed_);
  records_.clear(kMostKeptForRecords);
  write_header(flushed_size_);
  return {header_.bytes(), tail_offset, flushed_.bytes(), start_, end_};
}

Encoder& ChunkWriter::begin_checkpoint(Nanos now, std::uint8_t flags) {
  const std::uint64_t position = size();
  Encoder& body = checkpoint_;
  body.number(kCheckpointId);
  body.number(now - origin_);
  body.number(0);                                                        // Duration.
  body.number(last_checkpoint_ == 0 ? 0 : last_checkpoint_ - position);  // Readers follow this chain backwards.
  body.byte(flags);
  last_checkpoint_ = position;
  return body;
}

void ChunkWriter::end_checkpoint() {
  records_.record(checkpoint_);
  checkpoint_.clear();
}

void ChunkWriter::add_header_copy(Nanos now, bool is_finished) {
  Encoder& body = begin_checkpoint(now, kHeaderCopyFlag);
  body.number(1);  // Pools.
  body.number(id_of(index_of("jdk.types.ChunkHeader")));
  body.number(1);  // Entries.
  body.number(1);  // Its key.
  body.number(kChunkHeaderSize);
  write_header(size() + 1 + body.size() + kChunkHeaderSize);  // This record is so short that its size is one byte.
  std::string header(header_.bytes());
  if (!is_finished) header[kChunkStateOffset] = state_after(header_copies_++);
  body.raw(header);
  end_checkpoint();
}

void ChunkWriter::write_header(std::uint64_t chunk_size) {
  header_.clear();
  header_.raw(kMagic);
  header_.big_endian(kMajorVersion, 2);
  header_.big_endian(kMinorVersion, 2);
  header_.big_endian(chunk_size, 8);
  header_.big_endian(last_checkpoint_, 8);
  header_.big_endian(last_metadata_, 8);
  header_.big_endian(wall_time_of(start_), 8);
  header_.big_endian(end_ - start_, 8);
  header_.big_endian(start_ - origin_, 8);
  header_.big_endian(kNanosPerSecond, 8);
  header_.byte(kFinishedState);
  header_.big_endian(kVarintsFlag, 3);
  GW_ASSERT(header_.size() == kChunkHeaderSize);
}

}  // namespace godwit::jfr

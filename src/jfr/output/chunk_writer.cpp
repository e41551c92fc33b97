#include "jfr/output/chunk_writer.h"

#include <algorithm>

namespace godwit::jfr {
namespace {

constexpr std::string_view kMagic{"FLR\0", 4};
constexpr unsigned kMajorVersion = 2;
constexpr unsigned kMinorVersion = 1;
constexpr std::uint8_t kFinishedState = 0;
constexpr unsigned kVarintsFlag = 1;

/// No word of a record takes more, counting the thread's key and the record's size towards the header.
constexpr std::size_t kMostBytesPerWord = 16;

Layout layout_of(const Type& type) {
  Layout layout{.name = std::string(type.name), .steps = {}, .is_constant = type.kind == TypeKind::kPooled};
  for (const Field& field : type.fields) {
    const Encoding encoding = field.type->encoding;
    layout.steps.push_back(
        {encoding, static_cast<std::uint16_t>(encoding == Encoding::kName ? index_of(field.type->name) : 0)});
  }
  return layout;
}

}  // namespace

ChunkWriter::ChunkWriter() : origin_(monotonic_now()), wall_offset_(wall_clock_now() - monotonic_now()) {
  for (TypeIndex type = 0; type < kTypeCount; ++type) define(id_of(type), layout_of(kSchema[type]));
}

void ChunkWriter::define(TypeId id, Layout layout) {
  constexpr std::array kJavaStart{Encoding::kRawInstant, Encoding::kRawDuration, Encoding::kEventThread,
                                  Encoding::kStackTrace};
  std::vector<Layout::Step>& steps = layout.steps;
  const auto ends = std::ranges::mismatch(kJavaStart, steps, {}, {}, &Layout::Step::encoding);
  layout.has_java_start = ends.in1 == kJavaStart.end();
  if (layout.has_java_start) steps.erase(steps.begin(), ends.in2);
  if (id >= layouts_.size()) layouts_.resize(id + 1);
  layouts_[id] = std::make_unique<Layout>(std::move(layout));
}

void ChunkWriter::begin_chunk(Nanos start) {
  start_ = end_ = std::max(start, end_);
  records_.clear();
  flushed_size_ = kChunkHeaderSize;
  last_checkpoint_ = last_metadata_ = written_metadata_version_ = 0;
  constants_.begin_chunk();
  metadata_.drop_unregistered_types();
}

void ChunkWriter::add(std::span<const Word> records, std::vector<Word>& owner_record) {
  Owner owner{owner_record};
  records_.write(records.size() * kMostBytesPerWord, [&](ByteCursor& cursor) {
    ByteCursor out = cursor;  // A local, which the compiler can keep in a register.
    for (const Word* next = records.data(); next != records.data() + records.size();) {
      const auto header = std::bit_cast<RecordHeader>(*next);
      RecordReader values(next + 1);
      next += header.words;
      if (header.tag == RecordHeader::kOwnerTag) [[unlikely]] {
        owner_record.assign(values.position(), next);
        owner.key = 0;
      } else if (header.tag == RecordHeader::kDescriptionTag) [[unlikely]] {
        constants_.describe_thread(*values.thread());
      } else if (Layout& layout = *layouts_[header.tag]; layout.is_constant) [[unlikely]] {
        add_constant(header.tag, values, header.words, owner);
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

void ChunkWriter::add_descriptions(std::span<const Word> records) {
  while (!records.empty()) {
    const auto header = std::bit_cast<RecordHeader>(records.front());
    if (header.tag == RecordHeader::kDescriptionTag) constants_.describe_thread(*RecordReader(&records[1]).thread());
    records = records.subspan(header.words);
  }
}

[[gnu::always_inline]] inline void ChunkWriter::add_thread(Owner& owner, ByteCursor& out) {
  if (owner.key == 0) [[unlikely]]
    owner.key = constants_.thread_key(RecordReader(owner.record.data()).thread());
  out.number(owner.key);
}

[[gnu::always_inline]] inline void ChunkWriter::add_stack(RawStack stack, ByteCursor& out) {
  out.number(stack.empty() ? 0 : constants_.stack_key(stack));
}

[[gnu::always_inline]] inline void ChunkWriter::add_fields(const Layout& layout, RecordReader values, Owner& owner,
                                                           ByteCursor& out) {
  if (layout.has_java_start) {
    out.number(tick_scale_.instant_of(static_cast<Nanos>(values.word())) - origin_);
    out.number(tick_scale_.duration_of(static_cast<Nanos>(values.word())));
    add_thread(owner, out);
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
      case Encoding::kEventThread: add_thread(owner, out); break;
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

ChunkUpdate ChunkWriter::flush(Nanos now, Flush kind) {
  end_ = std::max(now, start_ + 1);  // Streams skip a chunk that has no duration.
  add_checkpoint(now, kind);
  if (std::exchange(written_metadata_version_, metadata_.version()) != metadata_.version()) {
    last_metadata_ = size();
    metadata_.write(records_, now - origin_);
  }
  const std::uint64_t tail_offset = std::exchange(flushed_size_, size());
  std::swap(records_, flushed_);
  records_.clear();
  write_header();
  return {header_.bytes(), tail_offset, flushed_.bytes(), start_, end_};
}

void ChunkWriter::add_checkpoint(Nanos now, Flush kind) {
  const std::uint64_t position = size();
  Encoder body;
  body.number(kCheckpointId);
  body.number(now - origin_);
  body.number(0);                                                        // Duration.
  body.number(last_checkpoint_ == 0 ? 0 : last_checkpoint_ - position);  // Readers follow this chain backwards.
  body.byte(kind == Flush::kAnnounced ? 1 : 0);
  constants_.write_new(body);
  records_.record(body);
  last_checkpoint_ = position;
}

void ChunkWriter::write_header() {
  header_.clear();
  header_.raw(kMagic);
  header_.big_endian(kMajorVersion, 2);
  header_.big_endian(kMinorVersion, 2);
  header_.big_endian(flushed_size_, 8);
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

#include "jfr/api/schema_image.h"

#include <span>

#include "base/text/format.h"
#include "jfr/events/schema.h"
#include "jfr/output/encoder.h"

namespace godwit::jfr {
namespace {

/// As java.io.DataOutput writes.
class ImageWriter {
 public:
  void add(TypeIndex index) {
    const Type& type = kSchema[index];
    const bool is_periodic = type.tuning.period.is_set();
    // Java adds an event's first fields itself, and gives a periodic one no duration and no stack.
    std::span<const Field> fields(type.fields.begin(), type.fields.end());
    const auto take = [&](const Field& field) {
      const bool is_next = type.is_event() && !fields.empty() && fields.front().name == field.name;
      if (is_next) fields = fields.subspan(1);
      return is_next;
    };
    take(field::kStartTime);
    const bool has_duration = !is_periodic && take(field::kDuration);
    const bool has_thread = take(field::kEventThread);
    const bool has_stack = !is_periodic && take(field::kStackTrace);

    out.big_endian(fields.size(), 4);
    for (const Field& field : fields) add(field);
    std::string category(type.category);
    std::ranges::replace(category, '/', ',');
    texts({type.name, type.label, /*description=*/"", category});
    flags({has_thread, has_stack, has_duration && !type.tuning.has_cutoff});
    texts({!is_periodic ? "" : type.tuning.period == kAtChunkEnd ? "endChunk" : "everyChunk"});
    flags({type.tuning.has_cutoff, type.tuning.is_throttled});
    texts({/*level=*/""});
    flags({/*experimental=*/false, /*internal=*/false});
    out.big_endian(id_of(index), 8);
    flags({type.is_event(), type.kind == TypeKind::kRelation});
  }

  Encoder out;

 private:
  void add(const Field& field) {
    const FieldType& type = *field.type;
    const bool is_pooled = kSchema[find_type(type.name).value()].is_pooled();
    const bool is_relation = type.relation.type.starts_with("jdk.types.");
    std::string annotations(type.unit.type);
    if (!type.unit.value.empty()) annotations += format("({})", type.unit.value);
    if (!is_relation && !type.relation.type.empty())
      annotations += format("{}{}", annotations.empty() ? "" : ",", type.relation.type);
    texts({field.name, type.name, field.label, /*description=*/""});
    flags({is_pooled, type.encoding == Encoding::kArray, type.is_unsigned});
    texts({annotations, /*transition=*/"", is_relation ? type.relation.type : ""});
    flags({/*experimental=*/false});
  }

  void texts(std::initializer_list<std::string_view> values) {
    for (const std::string_view text : values) {
      out.big_endian(text.size(), 2);
      out.raw(text);
    }
  }

  void flags(std::initializer_list<bool> values) {
    for (const bool value : values) out.byte(value ? 1 : 0);
  }
};

/// Java makes the types of annotations from their classes.
bool is_in_image(const Type& type) { return type.kind != TypeKind::kAnnotation && type.kind != TypeKind::kUnit; }

}  // namespace

std::string schema_image() {
  ImageWriter writer;
  writer.out.big_endian(std::ranges::count_if(kSchema, is_in_image), 4);
  for (TypeIndex index = 0; index < kTypeCount; ++index) {
    if (is_in_image(kSchema[index])) writer.add(index);
  }
  return std::string(writer.out.bytes());
}

}  // namespace godwit::jfr

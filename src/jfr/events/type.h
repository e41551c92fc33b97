// What the schema says about one type.
#pragma once

#include <algorithm>

#include "base/clock.h"
#include "jfr/events/field.h"

namespace godwit::jfr {

enum class TypeKind : std::uint8_t {
  kEvent,
  kDeclaredEvent,  // Never recorded, but `jfr view` refuses a view that names an undeclared type.
  kInline,         // A primitive, or a structure that stands in place.
  kPooled,         // Fields of this type hold a key into its constant pool.
  kName,           // Pooled, and readers show its one string in its stead.
  kAnnotation,
  kUnit,      // An annotation that tells how to show a number.
  kRelation,  // An annotation that joins events.
};

/// When an event that nothing causes is recorded.
struct Period {
  Nanos interval = 0;  // 0 for none.
  bool at_chunk_begin = false;
  bool at_chunk_end = false;

  bool operator==(const Period&) const = default;
  constexpr bool is_set() const { return interval != 0 || at_chunk_begin || at_chunk_end; }
};

inline constexpr Period kAtChunkEnd{.at_chunk_end = true};
inline constexpr Period kEveryChunk{.at_chunk_begin = true, .at_chunk_end = true};
inline constexpr Period kSamplePeriod{.interval = 20 * kNanosPerMilli};

/// The settings that an event has besides those that its fields imply, and their values where a recording gives none.
struct Tuning {
  Period period{};
  Nanos threshold = 0;
  bool is_throttled = false;
  bool has_cutoff = false;
  bool has_filter = false;
};

struct Type {
  TypeKind kind;
  std::string_view name;
  std::string_view label{};
  Fields fields{};
  std::string_view category{};  // A path, with slashes.
  Tuning tuning{};

  constexpr bool is_event() const { return kind == TypeKind::kEvent || kind == TypeKind::kDeclaredEvent; }
  constexpr bool is_pooled() const { return kind == TypeKind::kPooled || kind == TypeKind::kName; }
  constexpr bool has(const Field& wanted) const {
    return std::ranges::any_of(fields, [&](const Field& field) {
      return field.name == wanted.name && field.type->encoding == wanted.type->encoding;
    });
  }
};

}  // namespace godwit::jfr

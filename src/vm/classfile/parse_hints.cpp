// Finds the annotations that speak to the VM. Malformed annotations are no format error: reflection reports them.
#include <array>

#include "vm/classfile/class_parser.h"

namespace godwit::vm {
namespace {

constexpr auto kHints = std::to_array<std::pair<std::string_view, Hint>>({
    {"Ljdk/internal/vm/annotation/ForceInline;", Hint::kForceInline},
    {"Ljdk/internal/vm/annotation/IntrinsicCandidate;", Hint::kIntrinsicCandidate},
    {"Ljdk/internal/vm/annotation/Hidden;", Hint::kHidden},
    {"Ljdk/internal/vm/annotation/Stable;", Hint::kStable},
    {"Ljdk/internal/vm/annotation/DontInline;", Hint::kDontInline},
    {"Ljdk/internal/vm/annotation/ChangesCurrentThread;", Hint::kChangesCurrentThread},
    {"Ljdk/internal/vm/annotation/Contended;", Hint::kContended},
    {"Ljdk/internal/vm/annotation/ReservedStackAccess;", Hint::kReservedStackAccess},
    {"Ljdk/internal/reflect/CallerSensitive;", Hint::kCallerSensitive},
    {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", Hint::kScoped},
    {"Ljava/lang/invoke/LambdaForm$Compiled;", Hint::kLambdaFormCompiled},
});

/// Reads zeros once it has met the end or something malformed, which ends every loop.
class AnnotationReader {
 public:
  explicit AnnotationReader(Bytes bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }

  std::uint16_t u2() {
    const unsigned high = u1();
    return static_cast<std::uint16_t>(high << 8U | u1());
  }

  void skip_elements(int depth) {
    for (int count = u2(); count > 0 && !at_end(); --count) {
      u2();
      skip_value(depth);
    }
  }

 private:
  static constexpr int kMaxDepth = 16;

  std::uint8_t u1() { return at_end() ? 0 : std::exchange(rest_, rest_.subspan(1))[0]; }

  void skip_value(int depth) {
    if (depth == kMaxDepth) rest_ = {};
    const char tag = static_cast<char>(u1());
    const int first = u2();
    if (tag == 'e') u2();
    if (tag == '@') skip_elements(depth + 1);
    for (int i = 0; tag == '[' && i < first && !at_end(); ++i) skip_value(depth + 1);
  }

  Bytes rest_;
};

template <typename Visit>
void for_each_annotation(Bytes annotations, const ConstantPool& pool, Visit visit) {
  AnnotationReader reader(annotations);
  for (int count = reader.u2(); count > 0; --count) {
    const PoolIndex type = reader.u2();
    if (pool.tag(type) != Tag::kUtf8) break;
    visit(pool.utf8(type));
    reader.skip_elements(0);
  }
}

}  // namespace

Flags<Hint> hints_in(Bytes annotations, const ConstantPool& pool) {
  Flags<Hint> hints;
  for_each_annotation(annotations, pool, [&](std::string_view type) {
    for (const auto& [descriptor, hint] : kHints) {
      if (type == descriptor) hints.set(hint);
    }
  });
  return hints;
}

bool has_annotation(const ReflectionInfo& info, const ConstantPool& pool, std::string_view descriptor) {
  bool is_found = false;
  for_each_annotation(info.annotations, pool, [&](std::string_view type) { is_found |= type == descriptor; });
  return is_found;
}

}  // namespace godwit::vm

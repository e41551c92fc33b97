// Where fields go.
//
// An instance grows a word at a time. A smaller field halves a word, or a half, and leaves the other part as a gap, so
// there is at most one gap of each size and the next field of that size takes it, in this class or in a subclass.
#include <algorithm>
#include <array>

#include "vm/classes/building/builder.h"
#include "vm/classfile/legality.h"

namespace godwit::vm {
namespace {

/// Two cache lines, since processors fetch them in pairs.
constexpr std::uint32_t kContendedPadding = 128;

constexpr ReflectionInfo kNoReflectionInfo{};

struct InjectedField {
  std::string_view class_name;
  FieldInfo info;
};

constexpr InjectedField inject(std::string_view class_name, std::string_view name, std::string_view descriptor = "J") {
  return {class_name, {{name, descriptor, {mask_of(Access::kPrivate, Access::kSynthetic)}, {}, &kNoReflectionInfo}, 0}};
}

/// The fields that the VM adds to classes of the boot loader. Those of one class stand together.
constexpr std::array kInjectedFields{
    inject("java/lang/Class", "vmClass"),
    inject("java/lang/ClassLoader", "vmLoader"),
    inject("java/lang/Module", "vmModule"),
    inject("java/lang/invoke/ResolvedMethodName", "vmTarget"),
    inject("java/lang/invoke/MemberName", "vmField"),
    inject("jdk/internal/vm/StackChunk", "vmWords", "[J"),
    inject("jdk/internal/vm/StackChunk", "vmReferences", "[Ljava/lang/Object;"),
    inject("jdk/internal/vm/StackChunk", "vmWaiter"),
};

std::span<const InjectedField> injected_fields_of(const Class& type) {
  if (!type.loader->is_boot()) return {};
  const auto is_own = [&](const InjectedField& field) { return field.class_name == type.name; };
  const auto* first = std::ranges::find_if(kInjectedFields, is_own);
  return {first, std::find_if_not(first, kInjectedFields.end(), is_own)};
}

gc::ReferenceKind reference_kind_of(const Class& type) {
  if (type.loader->is_boot()) {
    if (type.name == "java/lang/ref/SoftReference") return gc::ReferenceKind::kSoft;
    if (type.name == "java/lang/ref/WeakReference") return gc::ReferenceKind::kWeak;
    if (type.name == "java/lang/ref/FinalReference") return gc::ReferenceKind::kFinal;
    if (type.name == "java/lang/ref/PhantomReference") return gc::ReferenceKind::kPhantom;
  }
  return type.super == nullptr ? gc::ReferenceKind::kNone : type.super->reference_kind;
}

bool owns_roots(const Class& type) {
  if (type.loader->is_boot() && (type.name == "java/lang/Class" || type.name == "java/lang/ClassLoader")) return true;
  return type.super != nullptr && type.super->owns_roots;
}

std::uint32_t take_space(Class& type, std::size_t size_shift) {
  if (size_shift == type.gaps.size()) return std::exchange(type.instance_size, type.instance_size + kWordSize);
  if (type.gaps[size_shift] != 0) return std::exchange(type.gaps[size_shift], 0);
  const std::uint32_t offset = take_space(type, size_shift + 1);
  type.gaps[size_shift] = offset + (1U << size_shift);
  return offset;
}

void add_padding(Class& type) {
  type.gaps = {};
  type.instance_size += kContendedPadding;
}

/// A String's constant value needs the heap, and waits for initialisation.
Address place_static(const Field& field, Arena& arena) {
  if (field.type == Type::kRef) return address_of(field.holder->add_root(nullptr));
  const PoolIndex constant = field.info->constant_value;
  const Word value = constant == 0 ? 0 : field.holder->file->pool.entries[constant].bits;
  // The machine is little-endian, so a narrow field is the low part of its word.
  return address_of(arena.make<Word>(field.type == Type::kBoolean ? value & 1 : value));
}

void place_instance_fields(Class& type, std::span<Field> fields) {
  const auto is_contended = [&](const Field& field) {
    return field.info->hints.has(Hint::kContended) || type.file->hints.has(Hint::kContended);
  };
  bool any_contended = false;
  for (Field& field : fields) {
    if (field.is(Access::kStatic)) continue;
    any_contended |= is_contended(field);
    if (!is_contended(field)) field.offset = take_space(type, size_shift_of(field.type));
  }
  if (!any_contended) return;
  add_padding(type);
  for (Field& field : fields) {
    if (!field.is(Access::kStatic) && is_contended(field)) field.offset = take_space(type, size_shift_of(field.type));
  }
  add_padding(type);
}

void list_references(Class& type, std::span<const Field> fields, Arena& arena) {
  std::vector<std::uint32_t> offsets;
  for (const Field& field : fields) {
    if (field.type == Type::kRef && !field.is(Access::kStatic)) offsets.push_back(field.offset);
  }
  if (offsets.empty()) return;
  offsets.insert(offsets.begin(), type.reference_offsets.begin(), type.reference_offsets.end());
  type.reference_offsets = arena.copy(offsets);
}

}  // namespace

void lay_out_fields(Class& type, Arena& arena) {
  const std::span<const FieldInfo> declared = type.file->fields;
  const std::span<const InjectedField> injected = injected_fields_of(type);
  const std::span<Field> fields = arena.make_array<Field>(declared.size() + injected.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const FieldInfo* info = i < declared.size() ? &declared[i] : &injected[i - declared.size()].info;
    fields[i] = {.holder = &type, .info = info, .type = type_of(info->descriptor.front()), .offset = 0};
    if (fields[i].is(Access::kStatic)) fields[i].offset = place_static(fields[i], arena);
  }
  type.fields = fields.first(declared.size());
  type.field_index = {fields, arena,
                      [&](std::size_t position) { return MemberKey::of_field(fields[position].name(), {}); }};

  type.instance_size = sizeof(Object);
  if (type.super != nullptr) {
    type.instance_size = type.super->instance_size;
    type.gaps = type.super->gaps;
    type.reference_offsets = type.super->reference_offsets;
  }
  type.reference_kind = reference_kind_of(type);
  type.owns_roots = owns_roots(type);
  place_instance_fields(type, fields);
  list_references(type, fields, arena);
}

}  // namespace godwit::vm

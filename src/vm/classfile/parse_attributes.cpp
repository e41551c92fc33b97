// The rules that all attributes share: where and since when each counts, that it stands once, and its length.
#include <algorithm>
#include <array>

#include "vm/classfile/class_parser.h"

namespace godwit::vm {
namespace {

using enum Place;

struct AttributeRule {
  std::string_view name;
  std::uint16_t places;
  int first_version = 0;
  bool may_repeat = false;
};

constexpr std::uint16_t kDeclarations = mask_of(kClass, kField, kMethod);
constexpr std::uint16_t kAnnotated = kDeclarations | mask_of(kComponent);

/// In the order of Attribute, which has the commonest first.
constexpr auto kRules = std::to_array<AttributeRule>({
    {"Code", mask_of(kMethod)},
    {"LineNumberTable", mask_of(kCode), 0, true},
    {"StackMapTable", mask_of(kCode), version::kJava6},
    {"LocalVariableTable", mask_of(kCode), 0, true},
    {"LocalVariableTypeTable", mask_of(kCode), version::kJava5, true},
    {"Signature", kAnnotated, version::kJava5},
    {"Exceptions", mask_of(kMethod)},
    {"ConstantValue", mask_of(kField)},
    {"RuntimeVisibleAnnotations", kAnnotated, version::kJava5},
    {"RuntimeInvisibleAnnotations", kAnnotated, version::kJava5},
    {"RuntimeVisibleTypeAnnotations", kAnnotated, version::kJava5},
    {"RuntimeInvisibleTypeAnnotations", kAnnotated, version::kJava5},
    {"RuntimeVisibleParameterAnnotations", mask_of(kMethod), version::kJava5},
    {"RuntimeInvisibleParameterAnnotations", mask_of(kMethod), version::kJava5},
    {"AnnotationDefault", mask_of(kMethod), version::kJava5},
    {"MethodParameters", mask_of(kMethod)},
    {"Synthetic", kDeclarations, 0, true},
    {"Deprecated", kDeclarations, 0, true},
    {"SourceFile", mask_of(kClass)},
    {"SourceDebugExtension", mask_of(kClass)},
    {"InnerClasses", mask_of(kClass)},
    {"EnclosingMethod", mask_of(kClass), version::kJava5},
    {"BootstrapMethods", mask_of(kClass), version::kJava7},
    {"NestHost", mask_of(kClass), version::kJava11},
    {"NestMembers", mask_of(kClass), version::kJava11},
    {"Record", mask_of(kClass), version::kJava16},
    {"PermittedSubclasses", mask_of(kClass), version::kJava17},
});
static_assert(kRules.size() == static_cast<std::size_t>(Attribute::kPermittedSubclasses) + 1);

const char* bad_name_complaint(Place place) {
  switch (place) {
    case kField: return "Invalid field attribute index {}";
    case kMethod: return "Invalid method attribute name index {}";
    case kCode: return "Invalid code attribute name index {}";
    case kComponent: return "Invalid Record attribute name index {}";
    default: return "Attribute name has bad constant pool index {}";
  }
}

std::string repetition_problem(const AttributeRule& rule, Place place) {
  if (rule.name == "ConstantValue") return "Duplicate ConstantValue attribute";
  const bool names_place =
      rule.name.starts_with("Runtime") || rule.name == "Signature" || rule.name == "AnnotationDefault";
  std::string_view where;
  if (names_place && place == kField) where = " for field";
  if (names_place && place == kMethod) where = " for method";
  if (names_place && place == kComponent) where = " for Record component";
  return format("Multiple {} attributes{}", rule.name, where);
}

std::string length_problem(Attribute attribute, std::string_view name) {
  switch (attribute) {
    case Attribute::kCode: return "Code segment has wrong length";
    case Attribute::kBootstrapMethods: return "Bad length on BootstrapMethods";
    case Attribute::kLocalVariableTable:
    case Attribute::kLocalVariableTypeTable: return format("{} has wrong length", name);
    case Attribute::kLineNumberTable:
    case Attribute::kExceptions:
    case Attribute::kRecord: return format("{} attribute has wrong length", name);
    default: return format("Wrong {} attribute length", name);
  }
}

}  // namespace

void ClassParser::parse_attributes(Place place, FunctionRef<bool(Attribute, std::uint32_t)> parse_body) {
  std::uint32_t seen = 0;
  for (int count = u2(); count > 0; --count) {
    const std::string_view name = read_text(bad_name_complaint(place));
    const std::uint32_t length = u4();
    const auto* rule = std::ranges::find_if(kRules, [&](const auto& each) { return each.name == name; });
    if (rule == kRules.end() || (rule->places & mask_of(place)) == 0 || !since(rule->first_version)) {
      take(length);
      continue;
    }
    const auto attribute = static_cast<Attribute>(rule - kRules.begin());
    const std::uint32_t bit = 1U << static_cast<unsigned>(attribute);
    if ((seen & bit) != 0 && !rule->may_repeat) fail(repetition_problem(*rule, place));
    seen |= bit;

    const std::size_t before = rest_.size();
    if (!parse_body(attribute, length)) take(length);
    if (before - rest_.size() != length) fail(length_problem(attribute, name));
  }
}

ClassParser::Description ClassParser::parse_description(Place place, Flags<Access> access,
                                                        FunctionRef<bool(Attribute)> parse_body) {
  ReflectionInfo* made = nullptr;
  const auto info = [&]() -> ReflectionInfo& {
    return *(made != nullptr ? made : made = arena_.make<ReflectionInfo>());
  };
  parse_attributes(place, [&](Attribute attribute, std::uint32_t length) {
    switch (attribute) {
      case Attribute::kSignature:
        info().signature = read_index(Tag::kUtf8, "Invalid Signature attribute at constant pool index {}");
        break;
      case Attribute::kExceptions:
        info().exceptions = parse_class_list("Exception name has bad type at constant pool {}");
        break;
      case Attribute::kVisibleAnnotations: info().annotations = take(length); break;
      case Attribute::kVisibleTypeAnnotations: info().type_annotations = take(length); break;
      case Attribute::kVisibleParameterAnnotations: info().parameter_annotations = take(length); break;
      case Attribute::kAnnotationDefault: info().annotation_default = take(length); break;
      case Attribute::kMethodParameters: info().method_parameters = take(rest_.empty() ? 1 : 1 + 4 * rest_[0]); break;
      case Attribute::kSynthetic: access.set(Access::kSynthetic); break;
      case Attribute::kDeprecated: break;
      case Attribute::kSourceDebugExtension: file_.source_debug_extension = take(length); break;
      default: return parse_body(attribute);
    }
    return true;
  });
  if (made == nullptr) return {access, {}, no_reflection_info_};
  return {access, options_.read_hints ? hints_in(made->annotations, pool()) : Flags<Hint>{}, made};
}

void ClassParser::describe(MemberInfo& member, Place place, FunctionRef<bool(Attribute)> parse_body) {
  const Description description = parse_description(place, member.access, parse_body);
  member.access = description.access;
  member.hints = description.hints;
  member.reflection = description.reflection;
}

std::span<const PoolIndex> ClassParser::parse_class_list(std::string_view complaint) {
  const std::span<PoolIndex> list = arena_.make_array<PoolIndex>(u2());
  for (PoolIndex& index : list) index = read_index(Tag::kClass, complaint);
  return list;
}

}  // namespace godwit::vm

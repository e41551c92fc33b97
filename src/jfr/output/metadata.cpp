// Metadata is a tree of elements whose names and attributes are indexes into a table of strings:
//
//   root -> metadata -> class -> field -> annotation
//        -> region            -> annotation
#include "jfr/output/metadata.h"

#include <algorithm>
#include <ctime>
#include <utility>
#include <vector>

#include "base/hash_map.h"
#include "base/text.h"
#include "jfr/text.h"
#include "vm/classfile/modified_utf8.h"

namespace godwit::jfr {
namespace {

using Element = Metadata::Element;

TypeIndex look_up(std::string_view type) {
  static const auto& by_name = *[] {
    auto* map = new HashMap<std::string_view, TypeIndex>;
    for (TypeIndex index = 0; index < kTypeCount; ++index) map->emplace(kSchema[index].name, index);
    return map;
  }();
  return by_name.at(type);
}

std::string id_text(std::string_view type) { return std::to_string(id_of(look_up(type))); }

void annotate(Element& target, const Annotation& annotation) {
  if (annotation.type.empty()) return;
  Element& element = target.add("annotation");
  element.set("class", id_text(annotation.type));
  if (!annotation.value.empty()) element.set("value", annotation.value);
}

void add_label(Element& target, std::string_view label) {
  if (!label.empty()) annotate(target, {"jdk.jfr.Label", label});
}

void add_category(Element& target, std::string_view path) {
  annotate(target, {"jdk.jfr.Category"});
  int level = 0;
  for (const std::string_view part : split(path, '/')) target.children.back().set(format("value-{}", level++), part);
}

void describe(const Field& field, Element& element) {
  element.set("name", field.name);
  element.set("class", id_text(field.type->name));
  // The JDK's reader takes this attribute as true whatever its value.
  const TypeKind kind = kSchema[look_up(field.type->name)].kind;
  if (kind == TypeKind::kPooled || kind == TypeKind::kName) element.set("constantPool", "true");
  if (field.type->encoding == Encoding::kArray) element.set("dimension", "1");
  if (field.type->is_unsigned) annotate(element, {"jdk.jfr.Unsigned"});
  annotate(element, field.type->unit);
  annotate(element, field.type->relation);
  add_label(element, field.label);
}

void describe(const Type& type, Element& element) {
  element.set("name", type.name);
  element.set("id", id_text(type.name));
  for (const Field& field : type.fields) describe(field, element.add("field"));
  switch (type.kind) {
    case TypeKind::kEvent:
    case TypeKind::kDeclaredEvent:
      element.set("superType", "jdk.jfr.Event");
      add_category(element, type.category);
      break;
    case TypeKind::kName: element.set("simpleType", "true"); break;
    case TypeKind::kAnnotation:
    case TypeKind::kUnit:
    case TypeKind::kRelation:
      element.set("superType", "java.lang.annotation.Annotation");
      if (type.kind == TypeKind::kUnit) annotate(element, {"jdk.jfr.ContentType"});
      if (type.kind == TypeKind::kRelation) annotate(element, {"jdk.jfr.Relational"});
      break;
    case TypeKind::kInline:
    case TypeKind::kPooled: break;
  }
  add_label(element, type.label);
}

void describe_region(Element& element) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  element.set("locale", "en_US");
  element.set("gmtOffset", std::to_string(local.tm_gmtoff * 1000));  // Daylight saving is in it already.
  element.set("dst", "0");
}

class TreeEncoder {
 public:
  void add(const Element& element) {
    add(element.name);
    tree_.number(element.attributes.size());
    for (const auto& [key, value] : element.attributes) {
      add(key);
      add(value);
    }
    tree_.number(element.children.size());
    for (const Element& child : element.children) add(child);
  }

  void write_to(Encoder& out) const {
    out.number(indexes_.size());
    out.raw(strings_.bytes());
    out.raw(tree_.bytes());
  }

 private:
  void add(std::string_view text) {
    const auto [entry, is_new] = indexes_.try_emplace(text, indexes_.size());
    if (is_new) strings_.string(text);
    tree_.number(entry->second);
  }

  HashMap<std::string_view, std::size_t> indexes_;
  Encoder strings_;
  Encoder tree_;
};

/// The reverse, of what the class library has written.
class TreeDecoder {
 public:
  explicit TreeDecoder(std::string_view bytes) : rest_(bytes), strings_(number()) {
    for (std::string& text : strings_) text = string();
  }

  Element element() {
    Element result{strings_.at(number())};
    for (std::size_t count = number(); count != 0; --count) {
      const std::string& key = strings_.at(number());
      result.set(key, strings_.at(number()));
    }
    for (std::size_t count = number(); count != 0; --count) result.children.push_back(element());
    return result;
  }

 private:
  /// Of up to 32 bits.
  std::size_t number() {
    std::size_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(rest_.at(0));
      rest_.remove_prefix(1);
      value |= std::size_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
  }

  std::string string() {
    if (static_cast<Text::Form>(number()) != Text::Form::kUtf16) return {};
    std::u16string units(number(), 0);
    for (char16_t& unit : units) unit = static_cast<char16_t>(number());
    return vm::to_standard_utf8(vm::encode_modified_utf8(units));
  }

  std::string_view rest_;
  std::vector<std::string> strings_;
};

TypeId id_in(const Element& type) {
  const auto id = std::ranges::find_if(type.attributes, [](const auto& pair) { return pair.first == "id"; });
  return std::stoull(id->second);
}

}  // namespace

void Metadata::merge_java_types(std::string_view descriptor) {
  Element root = TreeDecoder(descriptor).element();
  registered_.clear();
  for (Element& type : std::ranges::find(root.children, "metadata", &Element::name)->children) {
    const TypeId id = id_in(type);
    if (id < kFirstJavaId) continue;
    registered_.insert(id);
    java_types_.insert_or_assign(id, std::move(type));
  }
  ++version_;
}

void Metadata::drop_unregistered_types() {
  if (std::erase_if(java_types_, [&](const auto& type) { return !registered_.contains(type.first); }) != 0) ++version_;
}

void Metadata::write(Encoder& out, std::uint64_t ticks) {
  if (std::exchange(tree_version_, version_) != version_) {
    Element root{"root"};
    Element& types = root.add("metadata");
    for (const Type& type : kSchema) describe(type, types.add("class"));
    for (const auto& [id, type] : java_types_) types.children.push_back(type);
    describe_region(root.add("region"));
    TreeEncoder tree;
    tree.add(root);
    tree_.clear();
    tree.write_to(tree_);
  }
  Encoder body;
  body.number(kMetadataId);
  body.number(ticks);
  body.number(0);  // Duration.
  body.number(version_);
  body.raw(tree_.bytes());
  out.record(body);
}

}  // namespace godwit::jfr

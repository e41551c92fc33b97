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
#include "base/text/words.h"
#include "vm/classfile/modified_utf8.h"

namespace godwit::jfr {
namespace {

using Element = Metadata::Element;

/// Writes the tree as it is told of it, each element before its children. The texts outlive it.
class TreeEncoder {
 public:
  using Attribute = std::pair<std::string_view, std::string_view>;

  TreeEncoder() { indexes_.reserve(kTypeCount * 5); }

  /// An attribute with an empty value is left out.
  void add_all(std::string_view name, std::span<const Attribute> attributes, std::size_t children) {
    add(name);
    tree_.number(std::ranges::count_if(attributes, [](const Attribute& each) { return !each.second.empty(); }));
    for (const auto& [key, value] : attributes) {
      if (value.empty()) continue;
      add(key);
      add(value);
    }
    tree_.number(children);
  }

  void add(std::string_view name, std::initializer_list<Attribute> attributes, std::size_t children) {
    add_all(name, attributes, children);
  }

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

class SchemaDescriber {
 public:
  explicit SchemaDescriber(TreeEncoder& tree) : tree_(tree) {
    by_name_.reserve(kTypeCount);
    for (TypeIndex index = 0; index < kTypeCount; ++index) {
      by_name_.emplace(kSchema[index].name, index);
      ids_[index] = std::to_string(id_of(index));
    }
  }

  void describe(const Type& type) {
    const bool is_annotation =
        type.kind == TypeKind::kAnnotation || type.kind == TypeKind::kUnit || type.kind == TypeKind::kRelation;
    const std::array annotations{Annotation{type.kind == TypeKind::kUnit ? "jdk.jfr.ContentType" : ""},
                                 Annotation{type.kind == TypeKind::kRelation ? "jdk.jfr.Relational" : ""},
                                 label(type.label)};
    const char* other_super = is_annotation ? "java.lang.annotation.Annotation" : "";
    tree_.add("class",
              {{"name", type.name},
               {"id", id_text(type.name)},
               {"superType", type.is_event() ? "jdk.jfr.Event" : other_super},
               {"simpleType", type.kind == TypeKind::kName ? "true" : ""}},
              type.fields.size() + (type.is_event() ? 1 : 0) + count(annotations));
    for (const Field& field : type.fields) describe(field);
    if (type.is_event()) add_category(type.category);
    annotate(annotations);
  }

 private:
  // An annotation that has no type stands for none.
  static Annotation label(std::string_view text) { return {text.empty() ? "" : "jdk.jfr.Label", text}; }
  static std::size_t count(std::span<const Annotation> annotations) {
    return std::ranges::count_if(annotations, [](const Annotation& each) { return !each.type.empty(); });
  }

  std::string_view id_text(std::string_view type) const { return ids_[by_name_.at(type)]; }

  void annotate(std::span<const Annotation> annotations) {
    for (const auto& [type, value] : annotations) {
      if (!type.empty()) tree_.add("annotation", {{"class", id_text(type)}, {"value", value}}, 0);
    }
  }

  void add_category(std::string_view path) {
    static constexpr std::array kLevels{"value-0", "value-1", "value-2", "value-3", "value-4", "value-5"};
    std::vector<TreeEncoder::Attribute> attributes{{"class", id_text("jdk.jfr.Category")}};
    for (const std::string_view part : split(path, '/'))
      attributes.emplace_back(kLevels.at(attributes.size() - 1), part);
    tree_.add_all("annotation", attributes, 0);
  }

  void describe(const Field& field) {
    const FieldType& type = *field.type;
    const TypeIndex index = by_name_.at(type.name);
    const std::array annotations{Annotation{type.is_unsigned ? "jdk.jfr.Unsigned" : ""}, type.unit, type.relation,
                                 label(field.label)};
    // The JDK's reader takes "constantPool" as true whatever its value.
    tree_.add("field",
              {{"name", field.name},
               {"class", ids_[index]},
               {"constantPool", kSchema[index].is_pooled() ? "true" : ""},
               {"dimension", type.encoding == Encoding::kArray ? "1" : ""}},
              count(annotations));
    annotate(annotations);
  }

  TreeEncoder& tree_;
  HashMap<std::string_view, TypeIndex> by_name_;
  std::array<std::string, kTypeCount> ids_;
};

/// In milliseconds, with daylight saving.
std::string local_time_offset() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return std::to_string(local.tm_gmtoff * 1000);
}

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
      result.attributes.emplace_back(key, strings_.at(number()));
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

void Metadata::prepare() {
  if (std::exchange(tree_version_, version_) == version_) return;
  TreeEncoder tree;
  SchemaDescriber schema(tree);
  const std::string offset = local_time_offset();
  tree.add("root", {}, 2);
  tree.add("metadata", {}, kTypeCount + java_types_.size());
  for (const Type& type : kSchema) schema.describe(type);
  for (const auto& [id, type] : java_types_) tree.add(type);
  tree.add("region", {{"locale", "en_US"}, {"gmtOffset", offset}, {"dst", "0"}}, 0);
  tree_.clear();
  tree.write_to(tree_);
}

void Metadata::write(Encoder& out, std::uint64_t ticks) {
  prepare();
  Encoder body;
  body.number(kMetadataId);
  body.number(ticks);
  body.number(0);  // Duration.
  body.number(version_);
  body.raw(tree_.bytes());
  out.record(body);
}

}  // namespace godwit::jfr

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
#include "jfr/events/schema.h"
#include "jfr/output/encoder.h"

namespace godwit::jfr {
namespace {

/// A reader skips a chunk's metadata if this is the same as in the chunk before.
constexpr std::uint64_t kSchemaVersion = 1;

struct Element {
  std::string_view name;
  std::vector<std::pair<std::string, std::string>> attributes{};
  std::vector<Element> children{};

  void set(std::string_view key, std::string_view value) { attributes.emplace_back(key, value); }
  Element& add(std::string_view child) { return children.emplace_back(Element{child}); }
};

std::string id_text(std::string_view type) { return std::to_string(id_of(index_of(type))); }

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
  for (int level = 0; !path.empty(); ++level) {
    const std::string_view part = path.substr(0, path.find('/'));
    target.children.back().set(format("value-{}", level), part);
    path.remove_prefix(std::min(path.size(), part.size() + 1));
  }
}

void describe(const Field& field, Element& element) {
  element.set("name", field.name);
  element.set("class", id_text(field.type->name));
  // The JDK's reader takes this attribute as true whatever its value.
  const TypeKind kind = kSchema[index_of(field.type->name)].kind;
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

}  // namespace

std::string metadata_record(Nanos now) {
  Element root{"root"};
  Element& types = root.add("metadata");
  for (const Type& type : kSchema) describe(type, types.add("class"));
  describe_region(root.add("region"));
  TreeEncoder tree;
  tree.add(root);

  Encoder body;
  body.number(kMetadataId);
  body.number(now);
  body.number(0);  // Duration.
  body.number(kSchemaVersion);
  tree.write_to(body);
  Encoder record;
  record.record(body);
  return record.take();
}

}  // namespace godwit::jfr

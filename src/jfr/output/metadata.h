// The record in which each chunk describes its own types: those of the schema, and those that jdk.jfr has defined.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "jfr/events/schema.h"
#include "jfr/output/encoder.h"

namespace godwit::jfr {

class Metadata {
 public:
  struct Element {
    std::string name;
    std::vector<std::pair<std::string, std::string>> attributes{};
    std::vector<Element> children{};
  };

  /// Takes the types that the schema lacks from all that jdk.jfr has, as its MetadataWriter encodes them.
  void merge_java_types(std::string_view descriptor);

  /// At the start of a chunk. Until then, a type that Java no longer has may still have events.
  void drop_unregistered_types();

  /// It changes with the types, and is never 0. A reader skips a record that has the version of the one before.
  std::uint64_t version() const { return version_; }

  /// Does the work of the next `write` in advance.
  void prepare();
  void write(Encoder& out, std::uint64_t ticks);

 private:
  std::map<TypeId, Element> java_types_;
  std::set<TypeId> registered_;
  std::uint64_t version_ = 1;
  Encoder tree_;
  std::uint64_t tree_version_ = 0;
};

}  // namespace godwit::jfr

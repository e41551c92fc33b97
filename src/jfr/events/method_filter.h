// The setting `filter` of jdk.MethodTiming and jdk.MethodTrace.
#pragma once

#include <string>
#include <vector>

#include "vm/classes/member.h"

namespace godwit::jfr {

class MethodFilter {
 public:
  MethodFilter() = default;
  /// Rules with semicolons between them. Each is `pkg.Class`, `pkg.Class::name`, `::name` or `@pkg.Annotation`. Throws
  /// std::runtime_error for anything else.
  explicit MethodFilter(std::string_view text);

  bool is_empty() const { return rules_.empty(); }
  /// Never one that has no bytecode, that javac has made up, or that stack traces hide.
  bool matches(const vm::Method& method) const;

  bool operator==(const MethodFilter&) const = default;

 private:
  /// Spelt as in a class file. An empty part matches anything.
  struct Rule {
    std::string holder;
    std::string name;
    std::string annotation;  // On the method or on its class.

    bool operator==(const Rule&) const = default;
  };

  static Rule parse(std::string_view text);

  std::vector<Rule> rules_;
};

}  // namespace godwit::jfr

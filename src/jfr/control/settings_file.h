// A .jfc file: settings, and options such as "gc=all" that each control several of them.
#pragma once

#include <memory>

#include "jfr/control/choices.h"

namespace pugi {
class xml_document;  // NOLINT(readability-identifier-naming)
}

namespace godwit::jfr {

/// Failures are std::runtime_error, with the file's name and, where there is one, the line.
class SettingsFile {
 public:
  /// `name` is that of one of the JDK's files, with or without ".jfc", or a path.
  explicit SettingsFile(std::string_view name);
  ~SettingsFile();

  /// Returns false if the file has no such option.
  bool set_option(const Parameter& option);

  /// Its choices replace those that are there.
  void add_to(Choices& choices) const;

 private:
  [[noreturn]] void fail(std::ptrdiff_t offset, std::string_view reason) const;

  std::string path_;
  bool is_jdks_ = false;
  std::unique_ptr<pugi::xml_document> document_;
  Choices options_;
};

}  // namespace godwit::jfr

// One `key=value`, and the kinds of value that there are. Every mistake is a std::runtime_error that names the key.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/bits.h"
#include "base/clock.h"

namespace godwit::jfr {

struct Parameter {
  std::string_view key;
  std::string_view value;

  [[noreturn]] void expected(std::string_view what) const;

  std::string text() const;
  bool flag() const;
  /// For a flag whose key alone means true.
  bool is_on() const { return value.empty() || flag(); }
  std::size_t count() const;
  std::size_t size() const;
  Nanos time() const;
  /// A time, or kNever for "infinity".
  Nanos limit() const;
  /// A time of at least a millisecond.
  Nanos interval() const;
  /// The mean time between the events of a rate such as "100/s", or kNever for none at all.
  Nanos spacing() const;
};

/// Quotes let a value hold the separator. Only "settings" and "report-on-exit" may be given twice.
std::vector<Parameter> split_parameters(std::string_view text, char separator);

[[noreturn]] void refuse(const std::string& reason);

}  // namespace godwit::jfr

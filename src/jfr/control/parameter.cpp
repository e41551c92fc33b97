#include "jfr/control/parameter.h"

#include <algorithm>
#include <charconv>
#include <span>
#include <stdexcept>

#include "base/text/format.h"
#include "base/text/words.h"
#include "jfr/events/settings.h"

namespace godwit::jfr {
namespace {

struct Unit {
  std::string_view suffix;
  std::int64_t scale;
};

constexpr Unit kTimeUnits[] = {{"ns", 1},
                               {"us", 1000},
                               {"ms", kNanosPerMilli},
                               {"s", kNanosPerSecond},
                               {"m", 60 * kNanosPerSecond},
                               {"h", 3600 * kNanosPerSecond},
                               {"d", 86400 * kNanosPerSecond}};
constexpr Unit kSizeUnits[] = {{"", 1},     {"b", 1},     {"k", kKiB}, {"kb", kKiB},
                               {"m", kMiB}, {"mb", kMiB}, {"g", kGiB}, {"gb", kGiB}};
constexpr Unit kNoUnit[] = {{"", 1}};

/// Small enough that a few can be added to a clock's reading.
constexpr std::int64_t kLargestQuantity = kNever / 4;

std::int64_t quantity(const Parameter& parameter, std::string_view text, std::span<const Unit> units,
                      std::string_view what) {
  if (text == "0") return 0;
  std::int64_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || count < 0) parameter.expected(what);
  const std::string suffix = lower_case(trimmed({end, text.end()}));
  const auto unit = std::ranges::find(units, suffix, &Unit::suffix);
  if (unit == units.end()) parameter.expected(what);
  if (count > kLargestQuantity / unit->scale) refuse(format("'{}' is too large: '{}'", parameter.key, parameter.value));
  return count * unit->scale;
}

/// Takes a value off the front of `text`.
std::string_view take_value(std::string_view key, std::string_view& text, char separator) {
  const bool is_quoted = text.starts_with('"') || text.starts_with('\'');
  if (!is_quoted) {
    const std::string_view value = text.substr(0, text.find(separator));
    text.remove_prefix(value.size());
    return value;
  }
  const std::size_t close = text.find(text.front(), 1);
  if (close == std::string_view::npos) refuse(format("the value of '{}' lacks its closing quote", key));
  const std::string_view value = text.substr(1, close - 1);
  text.remove_prefix(close + 1);
  if (!text.empty() && !text.starts_with(separator)) {
    refuse(format("a {} must follow the quoted value of '{}'", separator == ',' ? "comma" : "space", key));
  }
  return value;
}

}  // namespace

void refuse(const std::string& reason) { throw std::runtime_error(reason); }

void Parameter::expected(std::string_view what) const { refuse(format("'{}' must be {}, not '{}'", key, what, value)); }

std::string Parameter::text() const {
  if (value.empty()) refuse(format("'{}' needs a value", key));
  return std::string(value);
}

bool Parameter::flag() const {
  const std::string word = lower_case(value);
  if (word != "true" && word != "false") expected("true or false");
  return word == "true";
}

std::size_t Parameter::count() const { return quantity(*this, value, kNoUnit, "a whole number"); }

std::size_t Parameter::size() const { return quantity(*this, value, kSizeUnits, "a size such as 512k or 12m"); }

Nanos Parameter::time() const {
  return quantity(*this, value, kTimeUnits, "a whole number and a unit (ns, us, ms, s, m, h or d)");
}

Nanos Parameter::limit() const { return value == "infinity" ? kNever : time(); }

Nanos Parameter::interval() const {
  if (time() < kNanosPerMilli) expected("at least 1ms");
  return time();
}

Nanos Parameter::spacing() const {
  constexpr std::string_view kRate = "off or a rate such as 100/s";
  const std::size_t slash = value.find('/');
  if (slash == std::string_view::npos) expected(kRate);
  const std::int64_t events = quantity(*this, trimmed(value.substr(0, slash)), kNoUnit, kRate);
  const Nanos unit = quantity(*this, format("1{}", value.substr(slash + 1)), kTimeUnits, kRate);
  return events == 0 ? kNever : unit / events;
}

std::vector<Parameter> split_parameters(std::string_view text, char separator) {
  std::vector<Parameter> list;
  while (!text.empty()) {
    if (text.starts_with(separator)) {
      text.remove_prefix(1);
      continue;
    }
    Parameter parameter{text.substr(0, std::min(text.find('='), text.find(separator))), {}};
    text.remove_prefix(parameter.key.size());
    parameter.key = trimmed(parameter.key);
    if (text.starts_with('=')) {
      text.remove_prefix(1);
      parameter.value = take_value(parameter.key, text, separator);
    }
    const bool may_repeat = parameter.key == "settings" || parameter.key == "report-on-exit";
    if (!may_repeat && std::ranges::contains(list, parameter.key, &Parameter::key)) {
      refuse(format("'{}' is given twice", parameter.key));
    }
    list.push_back(parameter);
  }
  return list;
}

}  // namespace godwit::jfr

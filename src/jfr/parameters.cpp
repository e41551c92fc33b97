#include "jfr/parameters.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <vector>

#include "base/text.h"

namespace godwit::jfr {
namespace {

/// HotSpot's other parameters, and the options of its settings files.
constexpr std::string_view kNotImplemented[] = {"allocation-profiling",
                                                "class-loading",
                                                "compiler",
                                                "exceptions",
                                                "file-threshold",
                                                "gc",
                                                "help",
                                                "locking-threshold",
                                                "maxage",
                                                "maxsize",
                                                "memory-leaks",
                                                "method-profiling",
                                                "method-timing",
                                                "method-trace",
                                                "path-to-gc-roots",
                                                "report-on-exit",
                                                "socket-threshold",
                                                "thread-dump"};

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
constexpr Unit kSizeUnits[] = {{"", 1}, {"k", kKiB}, {"K", kKiB}, {"m", kMiB}, {"M", kMiB}, {"g", kGiB}, {"G", kGiB}};

/// Small enough that a few can be added to a clock's reading.
constexpr std::int64_t kLargestQuantity = kNever / 4;

[[noreturn]] void refuse(std::string_view reason) {
  throw std::runtime_error(format("Invalid -XX:StartFlightRecording: {}", reason));
}

struct Parameter {
  std::string_view key;
  std::string_view value;

  [[noreturn]] void expected(std::string_view what) const {
    refuse(format("'{}' must be {}, not '{}'", key, what, value));
  }

  std::string text() const {
    if (value.empty()) refuse(format("'{}' needs a value", key));
    return std::string(value);
  }

  bool flag() const {
    if (value != "true" && value != "false") expected("true or false");
    return value == "true";
  }

  std::int64_t quantity(std::span<const Unit> units, std::string_view what) const {
    if (value == "0") return 0;
    std::int64_t count = 0;
    const auto [end, error] = std::from_chars(value.begin(), value.end(), count);
    if (error != std::errc() || count < 0) expected(what);
    std::string_view suffix(end, value.end());
    if (suffix.starts_with(' ')) suffix.remove_prefix(1);
    const auto unit = std::ranges::find(units, suffix, &Unit::suffix);
    if (unit == units.end()) expected(what);
    if (count > kLargestQuantity / unit->scale) refuse(format("'{}' is too large: '{}'", key, value));
    return count * unit->scale;
  }

  std::size_t size() const { return quantity(kSizeUnits, "a size such as 512k or 12m"); }
  Nanos time() const { return quantity(kTimeUnits, "a whole number and a unit (ns, us, ms, s, m, h or d)"); }

  Nanos interval() const {
    if (time() < kNanosPerMilli) expected("at least 1ms");
    return time();
  }
};

/// Takes a value off the front of `text`. Quotes let it hold commas.
std::string_view take_value(std::string_view key, std::string_view& text) {
  const bool is_quoted = text.starts_with('"') || text.starts_with('\'');
  if (!is_quoted) {
    const std::string_view value = text.substr(0, text.find(','));
    text.remove_prefix(value.size());
    return value;
  }
  const std::size_t close = text.find(text.front(), 1);
  if (close == std::string_view::npos) refuse(format("the value of '{}' lacks its closing quote", key));
  const std::string_view value = text.substr(1, close - 1);
  text.remove_prefix(close + 1);
  if (!text.empty() && !text.starts_with(',')) refuse(format("a comma must follow the quoted value of '{}'", key));
  return value;
}

std::vector<Parameter> split(std::string_view text) {
  std::vector<Parameter> list;
  while (!text.empty()) {
    if (text.starts_with(',')) {
      text.remove_prefix(1);
      continue;
    }
    Parameter parameter{text.substr(0, text.find_first_of("=,")), {}};
    text.remove_prefix(parameter.key.size());
    if (text.starts_with('=')) {
      text.remove_prefix(1);
      parameter.value = take_value(parameter.key, text);
    }
    if (std::ranges::count(list, parameter.key, &Parameter::key) != 0) {
      refuse(format("'{}' is given twice", parameter.key));
    }
    list.push_back(parameter);
  }
  return list;
}

Settings named_settings(const Parameter& parameter) {
  std::string_view name = parameter.value;
  if (name.ends_with(".jfc")) name.remove_suffix(4);
  if (name != "default" && name != "profile" && parameter.value != "none") {
    parameter.expected("default, profile or none (settings files are not implemented)");
  }
  Settings settings;
  for (TypeIndex index = 0; index < kTypeCount; ++index) {
    const Type& type = kSchema[index];
    settings[index] = {type.kind == TypeKind::kEvent && name != "none", true, type.threshold, type.period};
  }
  if (name == "profile") {
    settings[index_of("jdk.ExecutionSample")].period.interval = 10 * kNanosPerMilli;
    settings[index_of("jdk.JavaMonitorEnter")].threshold = 10 * kNanosPerMilli;
  }
  return settings;
}

TypeIndex find_event(std::string_view name) {
  for (TypeIndex index = 0; index < kTypeCount; ++index) {
    const Type& type = kSchema[index];
    const std::string_view short_name = type.name.substr(type.name.find('.') + 1);
    if (type.kind == TypeKind::kEvent && (name == type.name || name == short_name)) return index;
  }
  refuse(format("Godwit records no event '{}'", name));
}

Period period_of(const Parameter& parameter, const Type& event) {
  const bool is_sampled = event.has(field::kStackTrace);
  const bool at_begin = parameter.value == "beginChunk" || parameter.value == "everyChunk";
  const bool at_end = parameter.value == "endChunk" || parameter.value == "everyChunk";
  if (!is_sampled && (at_begin || at_end)) return {0, at_begin, at_end};
  return {parameter.interval(), false, event.period.at_chunk_end};
}

/// `event#setting=value`. HotSpot wants a '+' in front for an event that its settings file lacks.
void set_event(const Parameter& parameter, Settings& settings) {
  const std::string_view key = parameter.key.substr(parameter.key.starts_with('+') ? 1 : 0);
  const std::string_view setting = key.substr(key.find('#') + 1);
  const TypeIndex index = find_event(key.substr(0, key.find('#')));
  const Type& event = kSchema[index];
  if (setting == "enabled") {
    settings[index].enabled = parameter.flag();
  } else if (setting == "threshold" && event.has(field::kDuration)) {
    settings[index].threshold = parameter.value == "infinity" ? kNever : parameter.time();
  } else if (setting == "period" && event.period.is_set()) {
    settings[index].period = period_of(parameter, event);
  } else if (setting == "stackTrace" && event.has(field::kStackTrace) && !event.period.is_set()) {
    settings[index].stack_trace = parameter.flag();
  } else {
    refuse(format("{} has no setting '{}'", event.name, setting));
  }
}

void set(const Parameter& parameter, Parameters& result) {
  const std::string_view key = parameter.key;
  if (key == "name") {
    result.name = parameter.text();
  } else if (key == "filename") {
    result.filename = parameter.text();
  } else if (key == "delay") {
    result.delay = parameter.time();
  } else if (key == "duration") {
    result.duration = parameter.time();
  } else if (key == "flush-interval") {
    result.flush_interval = parameter.interval();
  } else if (key == "maxchunksize") {
    result.max_chunk_size = parameter.size();
  } else if (key == "dumponexit") {
    result.dump_on_exit = parameter.value.empty() || parameter.flag();
  } else if (key == "disk") {
    if (!parameter.flag()) refuse("'disk=false' is not implemented");
  } else if (key.find('#') != std::string_view::npos) {
    set_event(parameter, result.settings);
  } else if (std::ranges::count(kNotImplemented, key) != 0) {
    refuse(format("'{}' is not implemented", key));
  } else if (key != "settings") {
    refuse(format("unknown parameter '{}'", key));
  }
}

std::string timestamp(std::time_t time) {
  std::tm local{};
  localtime_r(&time, &local);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y_%m_%d_%H_%M_%S", &local)};
}

std::string expand(std::string_view pattern, int pid, std::time_t now) {
  std::string name;
  while (!pattern.empty()) {
    const bool is_pid = pattern.starts_with("%p");
    const bool is_time = pattern.starts_with("%t");
    name += is_pid ? std::to_string(pid) : is_time ? timestamp(now) : std::string(1, pattern.front());
    pattern.remove_prefix(is_pid || is_time || pattern.starts_with("%%") ? 2 : 1);
  }
  return name;
}

}  // namespace

Parameters parse_parameters(std::string_view text) {
  const std::vector<Parameter> list = split(text);
  Parameters result;
  // Single events' settings win over the named ones, wherever they stand.
  const auto named = std::ranges::find(list, "settings", &Parameter::key);
  result.settings = named_settings(named != list.end() ? *named : Parameter{"settings", "default"});
  for (const Parameter& parameter : list) set(parameter, result);
  return result;
}

std::string destination_of(std::string_view filename, int pid, std::time_t now) {
  std::filesystem::path path = expand(filename, pid, now);
  std::error_code ignored;  // Opening the file reports it.
  if (!path.has_filename() || std::filesystem::is_directory(path, ignored)) {
    path /= expand("godwit-pid-%p-id-1-%t.jfr", pid, now);
  }
  return path;
}

}  // namespace godwit::jfr

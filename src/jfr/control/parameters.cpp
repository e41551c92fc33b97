#include "jfr/control/parameters.h"

#include <algorithm>
#include <filesystem>
#include <list>

#include "base/text/format.h"
#include "jfr/control/settings_file.h"
#include "jfr/events/stack.h"

namespace godwit::jfr {
namespace {

/// Returns false if it is none of the recording's own.
bool set(const Parameter& parameter, Parameters& result) {
  const std::string_view key = parameter.key;
  if (key == "name") {
    result.name = parameter.text();
    if (result.name.find_first_not_of("0123456789") == std::string::npos) parameter.expected("other than a number");
  } else if (key == "filename") {
    result.filename = parameter.text();
  } else if (key == "delay") {
    result.delay = parameter.time();
  } else if (key == "duration") {
    result.duration = parameter.time();
  } else if (key == "maxage") {
    result.max_age = parameter.time();
  } else if (key == "maxsize") {
    result.max_size = parameter.size();
  } else if (key == "flush-interval") {
    result.flush_interval = parameter.interval();
  } else if (key == "maxchunksize") {
    result.max_chunk_size = parameter.size();
  } else if (key == "dumponexit") {
    result.dump_on_exit = parameter.is_on();
  } else if (key == "disk") {
    result.to_disk = parameter.is_on();
  } else if (key == "report-on-exit") {
    result.reports.push_back(parameter.text());
  } else {
    return key == "settings" || key == "path-to-gc-roots" || key.contains('#');
  }
  return true;
}

/// `event#setting=value`. A '+' in front vouches for an event that nothing here knows, such as the program's own.
void choose(const Parameter& parameter, Choices& choices) {
  const bool is_vouched_for = parameter.key.starts_with('+');
  std::string key(parameter.key.substr(is_vouched_for ? 1 : 0));
  std::string event = key.substr(0, key.find('#'));
  if (!is_vouched_for && !event.contains('.') && !choices.contains(key)) {
    const std::string prefix = find_event("godwit." + event) ? "godwit." : "jdk.";
    if (find_event(prefix + event) || choices.contains(prefix + key)) {
      event.insert(0, prefix);
      key.insert(0, prefix);
    }
  }
  EventSettings checked;
  const std::optional<TypeIndex> type = find_event(event);
  const bool is_known = (type && apply_choice(kSchema[*type], parameter, checked)) || choices.contains(key);
  if (!is_known && type) refuse(format("{} has no setting '{}'", event, key.substr(event.size() + 1)));
  if (!is_known && !is_vouched_for) {
    refuse(format("there is no event '{}' with that setting; for an event of the program's, write '+{}'", event, key));
  }
  choices[key] = parameter.value;
}

std::list<SettingsFile> read_settings_files(const std::vector<Parameter>& list) {
  std::list<SettingsFile> files;
  for (const Parameter& parameter : list) {
    if (parameter.key == "settings" && parameter.value != "none") files.emplace_back(parameter.text());
  }
  if (!std::ranges::contains(list, "settings", &Parameter::key)) files.emplace_back("default");
  return files;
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

Parameters parse_parameters(std::string_view text, char separator) {
  const std::vector<Parameter> list = split_parameters(text, separator);
  Parameters result;
  std::list<SettingsFile> files = read_settings_files(list);
  for (const Parameter& parameter : list) {
    if (set(parameter, result)) continue;
    if (std::ranges::count_if(files, [&](SettingsFile& file) { return file.set_option(parameter); }) == 0) {
      refuse(format("unknown parameter '{}'", parameter.key));
    }
  }
  // Single settings win over those of files, wherever they stand.
  for (const SettingsFile& file : files) file.add_to(result.choices);
  for (const Parameter& parameter : list) {
    if (parameter.key == "path-to-gc-roots") {
      result.choices["jdk.OldObjectSample#cutoff"] = parameter.is_on() ? "infinity" : "0 ns";
    }
    if (parameter.key.contains('#')) choose(parameter, result.choices);
  }
  result.has_default_limit =
      result.to_disk && result.duration == 0 &&
      std::ranges::none_of(list, [](const Parameter& each) { return each.key == "maxsize" || each.key == "maxage"; });
  if (result.has_default_limit) result.max_size = Parameters::kDefaultMaxSize;
  return result;
}

void set_recorder_option(const Parameter& option, RecorderOptions& options) {
  const std::string_view key = option.key;
  if (key == "maxchunksize") {
    options.max_chunk_size = option.size();
  } else if (key == "memorysize") {
    options.memory_size = option.size();
  } else if (key == "stackdepth") {
    options.stack_depth = option.count();
    if (options.stack_depth == 0 || options.stack_depth > Stack::kLargestDepth) option.expected("from 1 to 2048");
  } else if (key == "old-object-queue-size") {
    options.old_object_queue_size = option.count();
  } else if (key == "repository") {
    options.repository = option.text();
  } else if (key == "preserve-repository") {
    options.preserve_repository = option.is_on();
  } else if (key == "globalbuffersize" || key == "numglobalbuffers" || key == "threadbuffersize") {
    option.size();  // Buffers size themselves.
  } else if (key == "retransform" || key == "samplethreads" || key == "sampleprotection") {
    option.is_on();  // These choose between mechanisms of HotSpot's.
  } else if (key == "dumppath") {
    option.text();  // No dump is needed after a crash: the recording's own file is whole.
  } else {
    refuse(format("unknown option '{}'", key));
  }
}

void parse_recorder_options(std::string_view text, RecorderOptions& options) {
  for (const Parameter& option : split_parameters(text, ',')) set_recorder_option(option, options);
}

const std::string_view kParameterHelp = R"(Parameters, each as key=value:
  name              what JFR.dump, JFR.check and JFR.stop know it by
  filename          a file or a directory; %p is the process id and %t the time
  settings          default, profile, none or a .jfc file; may be repeated
  delay, duration   a whole number and one of ns, us, ms, s, m, h and d
  maxage, maxsize   how much to keep; 250m if neither these nor a duration is given
  disk              false keeps the newest events in memory until they are dumped
  dumponexit        whether the file is completed when the VM exits
  path-to-gc-roots  whether old objects are recorded with what keeps them alive
  report-on-exit    a view of the jfr tool, to print when the VM exits
  flush-interval    how much the file may lack at any moment
  <event>#<setting> such as jdk.ThreadPark#threshold=1ms; with a + in front for an event of the program's
  <option>          one of the settings file's, such as gc=all or method-timing=::<clinit>
)";

std::string destination_of(std::string_view filename, int pid, std::int64_t id, std::time_t now) {
  std::filesystem::path path = expand(filename, pid, now);
  std::error_code ignored;  // Opening the file reports it.
  if (!path.has_filename() || std::filesystem::is_directory(path, ignored)) {
    path /= expand(format("godwit-pid-%p-id-{}-%t.jfr", id), pid, now);
  }
  return path;
}

}  // namespace godwit::jfr

#include "jfr/control/commands.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/text/format.h"
#include "jfr/api/java_recorder.h"
#include "jfr/api/views.h"
#include "jfr/control/controller.h"
#include "jfr/events/stack.h"
#include "vm/diagnostic_commands.h"

namespace godwit::jfr {
namespace {

/// A command's arguments, of which each must be asked for.
class Arguments {
 public:
  explicit Arguments(std::string_view text) : rest_(split_parameters(text, ' ')) {}

  std::optional<Parameter> take(std::string_view key) {
    const auto found = std::ranges::find(rest_, key, &Parameter::key);
    if (found == rest_.end()) return std::nullopt;
    const Parameter parameter = *found;
    rest_.erase(found);
    return parameter;
  }

  std::string take_text(std::string_view key) {
    const std::optional<Parameter> parameter = take(key);
    return parameter ? parameter->text() : "";
  }

  /// The first that has no value.
  std::string take_word() {
    const auto found = std::ranges::find(rest_, "", &Parameter::value);
    return found == rest_.end() ? "" : std::string(take(found->key)->key);
  }

  void finish() const {
    if (!rest_.empty()) refuse(format("unknown parameter '{}'", rest_.front().key));
  }

 private:
  std::vector<Parameter> rest_;
};

std::string size_text(std::uint64_t bytes) {
  const bool is_large = bytes >= kMiB;
  return format("{:.1f} {}", static_cast<double>(bytes) / static_cast<double>(is_large ? kMiB : kKiB),
                is_large ? "MB" : "kB");
}

std::string time_text(Nanos time) {
  return time % kNanosPerSecond == 0 ? format("{}s", time / kNanosPerSecond) : format("{}ms", time / kNanosPerMilli);
}

/// By its name or its id. With neither, the oldest that is running. In the writer thread.
Recording* find_recording(std::string_view name) {
  for (Recording& each : Controller::get().recordings()) {
    if (name.empty() ? each.is_running() : each.plan().name() == name || std::to_string(each.plan().id) == name)
      return &each;
  }
  return nullptr;
}

/// For a recording that is none of the VM's own, and so may be one of the program's.
std::string pass_to_java(std::string_view command, std::string_view arguments, std::string_view name) {
  if (is_java_awake()) return run_java_command(command, arguments);
  refuse(name.empty()
             ? "No recording is running. Use JFR.start to start one."
             : format("Could not find {}.\n\nUse JFR.check without options to see list of all available recordings.",
                      name));
}

std::string path_for(std::string_view filename, const Recording& recording) {
  return std::filesystem::absolute(destination_of(filename, getpid(), recording.plan().id, std::time(nullptr)));
}

/// A time before now such as -15m, a time of today, or a date and a time, which is local unless it ends in Z.
Nanos moment_of(const Parameter& parameter) {
  if (parameter.value.starts_with('-'))
    return monotonic_now() - Parameter{parameter.key, parameter.value.substr(1)}.time();
  const std::string text(parameter.value);
  for (const char* pattern : {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M", "%H:%M:%S", "%H:%M"}) {
    const std::time_t now = std::time(nullptr);
    std::tm time{};
    localtime_r(&now, &time);
    time.tm_sec = 0;
    time.tm_isdst = -1;
    const char* end = strptime(text.c_str(), pattern, &time);
    if (end == nullptr || (*end != 0 && std::string_view(end) != "Z")) continue;
    return (*end == 0 ? mktime(&time) : timegm(&time)) * kNanosPerSecond - Controller::get().writer().wall_time_of(0);
  }
  parameter.expected("a time such as -15m, 13:20:15 or 2030-03-17T09:00:00Z");
}

std::string start(std::string_view arguments) {
  const Parameters parameters = parse_parameters(arguments, ' ');
  const std::int64_t least_id = next_java_recording_id();
  std::optional<RecordingPlan> plan;
  Controller::get().perform([&] {
    if (!parameters.name.empty() && find_recording(parameters.name) != nullptr) {
      refuse(format("A recording named '{}' exists already", parameters.name));
    }
    plan = Controller::get().start(parameters, least_id).plan();
  });
  show_recordings_to_java();

  std::string text = plan->parameters.delay == 0 ? format("Started recording {}.", plan->id)
                                                 : format("Recording {} scheduled to start in {}.", plan->id,
                                                          time_text(plan->parameters.delay));
  if (plan->parameters.has_default_limit) text += " No limit specified, using maxsize=250MB as default.";
  if (!plan->destination.empty()) return text + format(" The result will be written to:\n\n{}\n", plan->destination);
  return text + format("\n\nUse jcmd {} JFR.dump name={} filename=FILEPATH to copy recording data to file.\n", getpid(),
                       plan->name());
}

std::string dump(std::string_view text) {
  Arguments arguments(text);
  const std::string name = arguments.take_text("name");
  const std::string filename = arguments.take_text("filename");
  Retention wanted;
  std::optional<Nanos> cutoff;
  if (const auto size = arguments.take("maxsize")) wanted.max_size = size->size();
  if (const auto age = arguments.take("maxage")) wanted.max_age = age->time();
  if (const auto begin = arguments.take("begin")) wanted.begin = moment_of(*begin);
  if (const auto end = arguments.take("end")) wanted.end = moment_of(*end);
  if (const auto roots = arguments.take("path-to-gc-roots")) cutoff = roots->is_on() ? kNever : 0;
  arguments.finish();

  flush_java();
  std::string reply;
  Controller::get().perform([&] {
    Recording* recording = find_recording(name);
    if (recording == nullptr) return;
    const bool uses_own = filename.empty() && !name.empty() && !recording->plan().destination.empty();
    const std::string path = uses_own ? recording->plan().destination : path_for(filename, *recording);
    const std::string title = name.empty() ? "" : format(" \"{}\"", recording->plan().name());
    try {
      const std::uint64_t size = Controller::get().dump(*recording, path, wanted, cutoff);
      if (size == 0) refuse("no data was found in that period");
      reply = format("Dumped recording{}, {} written to:\n\n{}\n", title, size_text(size), path);
    } catch (const std::runtime_error& error) {
      refuse(format("Dump failed. Could not write {}: {}", path, error.what()));
    }
  });
  return reply.empty() ? pass_to_java("Dump", text, name) : reply;
}

std::string stop(std::string_view text) {
  Arguments arguments(text);
  const std::string name = arguments.take_text("name");
  const std::string filename = arguments.take_text("filename");
  arguments.finish();
  if (name.empty()) refuse("'name' must say which recording to stop");

  flush_java();
  std::string reply;
  Controller::get().perform([&] {
    Recording* recording = find_recording(name);
    if (recording == nullptr) return;
    const std::string path = filename.empty() ? recording->plan().destination : path_for(filename, *recording);
    try {
      // Before it is stopped, so that a mistake in the name does not cost the recording.
      if (!filename.empty()) const RecordingFile checked(path);
    } catch (const std::runtime_error& error) {
      refuse(format("Could not write {}: {}", path, error.what()));
    }
    reply = format("Stopped recording \"{}\"", recording->plan().name());
    const std::uint64_t size = Controller::get().stop(*recording, path);
    reply += size == 0 ? ".\n" : format(", {} written to:\n\n{}\n", size_text(size), path);
  });
  if (reply.empty()) return pass_to_java("Stop", text, name);
  show_recordings_to_java();
  return reply;
}

std::string describe(const Recording& recording, bool is_verbose) {
  const Parameters& parameters = recording.plan().parameters;
  std::string text = format("Recording {}: name={}", recording.plan().id, recording.plan().name());
  if (parameters.duration != 0) text += format(" duration={}", time_text(parameters.duration));
  if (parameters.max_size != 0) text += format(" maxsize={:.1f}MB", static_cast<double>(parameters.max_size) / kMiB);
  if (parameters.max_age != 0) text += format(" maxage={}", time_text(parameters.max_age));
  text += recording.state == Recording::State::kDelayed ? " (delayed)\n" : " (running)\n";
  if (!is_verbose) return text;
  Settings settings;
  merge_choices(parameters.choices, settings);
  for (TypeIndex type = 0; type < kTypeCount; ++type) {
    if (!settings[type].enabled) continue;
    std::string list;
    for_each_setting(kSchema[type], settings[type], [&](std::string_view name, const std::string& value) {
      list += format("{}{}={}", list.empty() ? "" : ",", name, value);
    });
    text += format("\n {} ({})\n   [{}]", kSchema[type].label, kSchema[type].name, list);
  }
  return text + "\n";
}

std::string check(std::string_view text) {
  Arguments arguments(text);
  const std::string name = arguments.take_text("name");
  const std::optional<Parameter> verbose = arguments.take("verbose");
  const bool is_verbose = verbose && verbose->is_on();
  arguments.finish();
  if (is_java_awake()) {
    show_recordings_to_java();
    return run_java_command("Check", text);
  }
  std::string reply;
  Controller::get().perform([&] {
    const Recording* named = name.empty() ? nullptr : find_recording(name);
    for (const Recording& each : Controller::get().recordings()) {
      if (name.empty() || &each == named) reply += (reply.empty() ? "" : "\n") + describe(each, is_verbose);
    }
  });
  if (!reply.empty()) return reply;
  if (!name.empty()) return pass_to_java("Check", text, name);
  return format("No available recordings.\n\nUse jcmd {} JFR.start to start a recording.\n", getpid());
}

View view_in(Arguments& arguments) {
  const auto take_size = [&](std::string_view key) -> std::int32_t {
    const std::optional<Parameter> size = arguments.take(key);
    if (size && (size->count() == 0 || size->count() > 10'000)) size->expected("from 1 to 10000");
    return size ? static_cast<std::int32_t>(size->count()) : 0;
  };
  View view{.name = {}, .width = take_size("width"), .cell_height = take_size("cell-height")};
  if (const auto verbose = arguments.take("verbose")) view.shows_query = verbose->is_on();
  if (const auto cut = arguments.take("truncate")) {
    if (cut->value != "beginning" && cut->value != "end") cut->expected("beginning or end");
    view.cuts_beginnings = cut->value == "beginning";
  }
  view.name = arguments.take_word();
  if (view.name.empty()) refuse("The name of a view or of an event type must be given, such as hot-methods or types");
  return view;
}

/// Of a copy of the oldest recording, which holds the events of all.
std::string view(std::string_view text) {
  Arguments arguments(text);
  Retention wanted{.max_size = 32 * kMiB, .max_age = 600 * kNanosPerSecond};
  if (const auto size = arguments.take("maxsize")) wanted.max_size = size->size();
  if (const auto age = arguments.take("maxage")) wanted.max_age = age->time();
  const View chosen = view_in(arguments);
  arguments.finish();

  flush_java();
  const ScratchFile copy(temporary_folder());
  std::uint64_t size = 0;
  Controller::get().perform([&] {
    if (Recording* oldest = find_recording("")) size = Controller::get().dump(*oldest, copy.path, wanted, 0);
  });
  return size == 0 ? pass_to_java("View", text, "") : render_view(copy.path, chosen);
}

/// The options of -XX:FlightRecorderOptions, three of them by other names.
std::string configure(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> kOtherNames[] = {{"repositorypath", "repository"},
                                                                           {"globalbuffercount", "numglobalbuffers"},
                                                                           {"thread_buffer_size", "threadbuffersize"}};
  RecorderOptions chosen;
  Controller::get().perform([&] {
    chosen = recorder_options;
    for (Parameter option : split_parameters(text, ' ')) {
      for (const auto& [other, own] : kOtherNames) option.key = option.key == other ? own : option.key;
      if (option.key != "verbose") set_recorder_option(option, chosen);
    }
    if (chosen == recorder_options) return;
    if (Controller::get().has_had_recordings() || is_java_awake()) {
      refuse("The recorder's options cannot be changed once it has been used. Use -XX:FlightRecorderOptions.");
    }
    recorder_options = chosen;
    Stack::max_depth = chosen.stack_depth;
  });
  return format(
      "Current configuration:\n\nPreserve repository: {}\nRepository path: {}\nStack depth: {}\nMemory size: {}\n"
      "Max chunk size: {}\n",
      chosen.preserve_repository, chosen.repository.empty() ? "N/A" : chosen.repository, chosen.stack_depth,
      size_text(chosen.memory_size), size_text(chosen.max_chunk_size));
}

}  // namespace

void register_commands() {
  static const std::string start_help = format("Starts a flight recording.\n{}", kParameterHelp);
  vm::register_command({"JFR.start", start_help, start});
  vm::register_command({"JFR.dump",
                        "Copies a flight recording to a file, and lets it go on.\n"
                        "Parameters: name, filename, maxage, maxsize, begin, end, path-to-gc-roots",
                        dump});
  vm::register_command({"JFR.stop", "Stops a flight recording.\nParameters: name, filename", stop});
  vm::register_command({"JFR.check", "Lists the flight recordings.\nParameters: name, verbose", check});
  vm::register_command({"JFR.view",
                        "Shows a view of the jfr tool, such as hot-methods, for the running recordings.\n"
                        "Parameters: the view or an event type, maxage, maxsize, width, cell-height, truncate, verbose",
                        view});
  vm::register_command({"JFR.configure",
                        "Shows the recorder's options, and changes them before its first use.\n"
                        "Parameters: repositorypath, preserve-repository, stackdepth, memorysize, maxchunksize",
                        configure});
}

}  // namespace godwit::jfr

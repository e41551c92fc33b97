#include "jfr/recorder.h"

#include <cstdio>
#include <stdexcept>

#include "base/options.h"
#include "base/text/format.h"
#include "jfr/api/java_recorder.h"
#include "jfr/control/commands.h"
#include "jfr/control/controller.h"
#include "jfr/events/commit.h"
#include "jfr/leaks/leaks.h"
#include "jfr/sampling/sampler.h"
#include "jfr/sources/library_events.h"
#include "jfr/sources/listeners.h"
#include "jfr/sources/methods.h"
#include "vm/classes/unloading/unloading.h"
#include "vm/events.h"

namespace godwit::jfr {
namespace {

template <typename Read>
auto read_option(std::string_view option, Read read) {
  try {
    return read();
  } catch (const std::runtime_error& error) {
    refuse(format("Invalid {}: {}", option, error.what()));
  }
}

void start_recordings() {
  if (options().flight_recordings.empty()) return;
  const Nanos start = read_clock(CLOCK_THREAD_CPUTIME_ID);
  std::vector<Parameters> all;
  for (const std::string& text : options().flight_recordings) {
    if (text == "help") refuse(format("Usage: -XX:StartFlightRecording:key=value,...\n{}", kParameterHelp));
    all.push_back(read_option("-XX:StartFlightRecording", [&] { return parse_parameters(text); }));
  }
  Controller& controller = Controller::get();
  try {
    for (Parameters& parameters : all) {
      parameters.dump_on_exit = parameters.dump_on_exit.value_or(true);
      controller.start(std::move(parameters));
    }
  } catch (const std::runtime_error&) {
    controller.recordings().clear();
    throw;
  }
  for (const Recording& recording : controller.recordings()) {
    const std::string& destination = recording.plan().destination;
    if (!destination.empty()) print_error_line(format("Godwit: flight recording to {}", destination));
  }
  controller.launch();
  controller.writer().charge_start(read_clock(CLOCK_THREAD_CPUTIME_ID) - start);
}

void on_vm_started(const vm::VmStarted& /*event*/) { Controller::note_vm_started(); }

void on_exit_requested(const vm::ExitRequested& exit) {
  commit<"jdk.Shutdown">(monotonic_now(), CurrentStack{}, exit.reason);
}

void on_exit(const vm::VmExiting& /*event*/) {
  if (Controller* controller = Controller::existing()) controller->perform([&] { controller->stop_all(); });
}

void on_freeing(const vm::FreeingMetadata& dead) {
  if (Controller* controller = Controller::existing()) controller->writer().forget(dead);
  forget_event_classes(dead.classes);
}

}  // namespace

void start() {
  register_library_events();
  register_java_api();
  register_commands();
  for (const std::string& text : options().flight_recorder_options) {
    read_option("-XX:FlightRecorderOptions", [&] { parse_recorder_options(text, recorder_options); });
  }
  Stack::max_depth = recorder_options.stack_depth;
  start_listeners();
  prepare_sampler();
  start_method_events();
  prepare_leak_sampler();
  start_recordings();
  Channel<vm::VmStarted>::subscribe(on_vm_started);
  Channel<vm::ExitRequested>::subscribe(on_exit_requested);
  Channel<vm::VmExiting>::subscribe(on_exit);
  Channel<vm::FreeingMetadata>::subscribe(on_freeing);
}

void flush_after_crash() {
  if (Controller* controller = Controller::existing()) controller->flush_after_crash();
}

}  // namespace godwit::jfr

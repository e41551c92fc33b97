#include "jfr/recorder.h"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "base/options.h"
#include "base/text.h"
#include "jfr/events/commit.h"
#include "jfr/service_thread.h"
#include "jfr/sources/listeners.h"
#include "jfr/sources/sampler.h"
#include "jfr/writer.h"
#include "vm/events.h"

namespace godwit::jfr {
namespace {

/// One recording's life: the delay, the writing, and an end by its duration, an error or the VM's exit.
class Recording : Pinned {
 public:
  Recording(Parameters parameters, const std::string& destination)
      : parameters_(std::move(parameters)), file_(destination), start_(monotonic_now() + parameters_.delay) {}

  const std::string& path() const { return file_->path(); }

  void start() {
    // Here rather than in the new thread, so that the first bytecode is recorded.
    if (parameters_.delay == 0) enable_events();
    thread_.start("JFR Writer", [this] { run(); });
  }

  void wake() { thread_.wake(); }
  void stop() { thread_.stop(); }

  void note_vm_started() {
    vm_has_started_ = true;
    wake();
  }

 private:
  void run() {
    try {
      if (parameters_.delay == 0 || wait_out_delay()) record();
    } catch (const std::runtime_error& error) {
      print_error_line(format("Godwit: warning: the flight recording to {} has stopped: {}", path(), error.what()));
    }
    disable_events();
    file_.reset();
  }

  bool wait_out_delay() {
    while (monotonic_now() < start_) {
      if (!thread_.sleep_until(start_)) return false;
    }
    enable_events();
    return true;
  }

  /// A VM that cannot boot is not worth replacing an earlier recording for.
  bool wait_for_vm() {
    while (!vm_has_started_ && thread_.sleep_until(kNever)) {
    }
    return vm_has_started_;
  }

  void record() {
    const EventSettings& samples = parameters_.settings[index_of("jdk.ExecutionSample")];
    if (samples.enabled) start_sampler(samples.period.interval);

    Writer writer(parameters_, *file_, start_);
    if (!wait_for_vm()) return;
    const Nanos end = parameters_.duration == 0 ? kNever : start_ + parameters_.duration;
    while (thread_.sleep_until(std::min(writer.step(monotonic_now()), end)) && monotonic_now() < end) {
    }

    stop_sampler();
    if (parameters_.dump_on_exit || monotonic_now() >= end) writer.finish();
  }

  void enable_events() const {
    ActiveSettings::apply(parameters_.settings);
    subscribe_listeners();
  }

  static void disable_events() {
    stop_sampler();
    unsubscribe_listeners();
    ActiveSettings::apply({});
  }

  const Parameters parameters_;
  std::optional<RecordingFile> file_;
  const Nanos start_;
  std::atomic<bool> vm_has_started_ = false;
  ServiceThread thread_;
};

/// Never freed: daemon threads may commit, and so wake it, until the process is gone.
Recording* recording = nullptr;

void on_exit(const vm::VmExiting& /*event*/) {
  commit<"jdk.Shutdown">(monotonic_now(), CurrentStack{}, "VM exit");
  recording->stop();
}

}  // namespace

void start() {
  if (options().flight_recordings.empty()) return;
  const std::string_view parameters = options().flight_recordings.back();
  GW_CHECK(recording == nullptr);
  Parameters parsed = parse_parameters(parameters);
  const std::string destination = destination_of(parsed.filename, getpid(), std::time(nullptr));
  std::unique_ptr<Recording> started;
  std::string notice;
  try {
    started = std::make_unique<Recording>(std::move(parsed), destination);
    notice = format("Godwit: flight recording to {}", started->path());
    started->start();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(format("Cannot write the flight recording to {}: {}", destination, error.what()));
  }
  recording = started.release();
  ThreadBuffer::on_backlog([] { recording->wake(); });
  Channel<vm::VmStarted>::subscribe([](const vm::VmStarted& /*event*/) { recording->note_vm_started(); });
  Channel<vm::VmExiting>::subscribe(on_exit);
  print_error_line(notice);
}

}  // namespace godwit::jfr

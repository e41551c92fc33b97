#include "jfr/control/controller.h"

#include <unistd.h>

#include <algorithm>
#include <exception>

#include "base/event.h"
#include "base/text/format.h"
#include "jfr/events/commit.h"
#include "jfr/sampling/sampler.h"
#include "jfr/sources/library_events.h"
#include "jfr/sources/listeners.h"
#include "vm/threads/lifecycle.h"

namespace godwit::jfr {
namespace {

/// How much of one thread's backlog is taken before the writer looks at the clock and the chunk's size again.
constexpr std::size_t kBlocksPerStep = 8;
/// The first flush waits so long after the start, and so a program that is over by then has only its last.
constexpr Nanos kFirstFlushDelay = 50 * kNanosPerMilli;

std::atomic<Controller*> instance = nullptr;

std::int64_t millis_or_unlimited(Nanos time) { return time == 0 ? kNever : time / kNanosPerMilli; }

}  // namespace

struct Controller::Request {
  FunctionRef<void()> work;
  Request* next = nullptr;
  std::exception_ptr failure{};
  Semaphore done{};
};

Controller::Controller() {
  ThreadBuffer::on_backlog([] {
    get().has_backlog_ = true;
    get().thread_.wake();
  });
}

Controller& Controller::get() {
  static Controller& controller = *(instance = new Controller);
  return controller;
}

Controller* Controller::existing() { return instance; }

void Controller::launch() {
  static std::atomic<bool> is_launched = false;
  if (is_launched.exchange(true)) return;
  next_flush_ = monotonic_now() + std::min(kFirstFlushDelay, flush_interval());
  thread_.start("JFR Writer", [this] { run(); });
}

void Controller::perform(FunctionRef<void()> work) {
  std::optional<vm::BlockedScope> blocked;
  if (!vm::Thread::current().is_safe()) blocked.emplace();
  launch();
  Request request{work, requests_.load()};
  while (!requests_.compare_exchange_weak(request.next, &request)) {
  }
  thread_.wake();
  request.done.wait_until(kNever);
  if (request.failure) std::rethrow_exception(request.failure);
}

std::vector<Controller::Listed> Controller::list_recordings() {
  std::vector<Listed> all;
  perform([&] {
    for (const Recording& each : recordings_) all.push_back({each.plan(), each.state});
  });
  return all;
}

void Controller::with_recording(std::int64_t id, FunctionRef<void(Recording&)> work) {
  perform([&] {
    if (const auto found = find(id); found != recordings_.end()) work(*found);
  });
}

std::list<Recording>::iterator Controller::find(std::int64_t id) {
  return std::ranges::find(recordings_, id, [](const Recording& each) { return each.plan().id; });
}

void Controller::flush_after_crash() {
  has_crashed_ = true;
  thread_.wake();
  for (int waited = 0; waited < 100 && has_crashed_; ++waited) usleep(10'000);
}

void Controller::run() {
  // Some events are read from the heap, so this is one of the VM's threads, though nearly always a safe one.
  vm::attach_current_thread().become_safe(vm::ThreadState::kBlocked);
  ThreadBuffer::current().never_wait();
  for (;;) {
    if (has_crashed_) {
      writer_.avoid_safepoints();
      flush();
      has_crashed_ = false;
    }
    serve_requests();
    thread_.sleep_until(step());
  }
}

void Controller::serve_requests() {
  for (Request* request = requests_.exchange(nullptr); request != nullptr;) {
    try {
      request->work();
    } catch (...) {
      request->failure = std::current_exception();
    }
    std::exchange(request, request->next)->done.post();
  }
}

Nanos Controller::step() {
  if (std::exchange(has_lost_a_recording_, false)) apply_settings();
  if (!has_chunk_) writer_.discard();
  if (!may_write_) {
    work_ahead();
    return std::min(run_sampler(monotonic_now()), monotonic_now() + kFirstFlushDelay);
  }
  const Nanos next_timer = start_and_stop_on_time();
  if (!has_chunk_) return next_timer;

  const Nanos now = monotonic_now();
  begin_throttle_round();
  const Nanos next_sample = run_sampler(now);
  const Nanos next_periodic = periodic_.run_due(now);
  // Otherwise records wait for the flush. Naming a few at each waking would find the tables out of the cache each time.
  if (has_backlog_.exchange(false) && !writer_.collect(kBlocksPerStep)) has_backlog_ = true;
  if (now >= next_flush_) {
    flush();
  } else if (writer_.unflushed_size() >= Writer::kLargestFlush) {
    write(Flush::kQuiet, nullptr);
  }
  if (is_chunk_full(now)) rotate();
  return has_backlog_ || has_lost_a_recording_ ? now : std::min({next_timer, next_sample, next_periodic, next_flush_});
}

/// While the VM boots, on another processor if there is one: as much of the first flush as can be done by then.
void Controller::work_ahead() {
  if (!has_chunk_) return;
  describe_recordings();
  periodic_.run_early();
  // A class that is named before the module system is up would lack its module's version for the whole chunk.
  if (ThreadBuffer::is_crowded()) writer_.collect();
  writer_.collect_own();
  writer_.with_chunk([](ChunkWriter& chunk) { chunk.metadata().prepare(); });
}

Nanos Controller::start_and_stop_on_time() {
  const auto is_over = [now = monotonic_now()](const Recording& each) {
    return each.is_running() && each.plan().end() <= now;
  };
  for (auto over = recordings_.begin(); (over = std::ranges::find_if(recordings_, is_over)) != recordings_.end();) {
    stop_or_warn(*over);
  }
  Nanos next = kNever;
  bool must_rotate = false;
  for (Recording& recording : recordings_) {
    if (recording.state == Recording::State::kDelayed && recording.plan().start <= monotonic_now()) {
      recording.state = Recording::State::kStarting;
      must_rotate = true;
    }
    next =
        std::min(next, recording.state == Recording::State::kDelayed ? recording.plan().start : recording.plan().end());
  }
  if (must_rotate) {
    rotate();
    publish([] { return JavaIsWanted{}; });
  }
  return next;
}

bool Controller::is_chunk_full(Nanos now) const {
  std::size_t size_limit = java_.memory ? std::min(recorder_options.max_chunk_size, recorder_options.memory_size / 2)
                                        : recorder_options.max_chunk_size;
  Nanos age_limit = kNever;
  for (const Recording& recording : recordings_) {
    if (!recording.is_running()) continue;
    size_limit = std::min(size_limit, recording.chunk_size_limit());
    age_limit = std::min(age_limit, recording.chunk_age_limit());
  }
  // What describes a chunk does not count, or a small limit would fill each as it began.
  return writer_.size_after_first_flush() >= size_limit || now - writer_.chunk_start() >= age_limit;
}

Nanos Controller::flush_interval() const {
  Nanos shortest = kNever;
  for (const Recording& recording : recordings_)
    shortest = std::min(shortest, recording.plan().parameters.flush_interval);
  // A file may lack that much at any moment, and a flush can be late.
  return shortest == kNever ? kNanosPerSecond : shortest / 2;
}

Recording& Controller::start(Parameters parameters, std::int64_t least_id) {
  if (!parameters.reports.empty()) has_had_reports_ = true;
  Recording& recording = recordings_.emplace_back(std::max(last_id_ + 1, least_id), std::move(parameters));
  last_id_ = recording.plan().id;
  if (recording.plan().parameters.delay == 0) {
    recording.state = Recording::State::kStarting;
    rotate();
  }
  return recording;
}

void Controller::announce_dump(Nanos cutoff) {
  const RunningScope running;
  publish([&] { return RecordingWanted{cutoff}; });
}

std::uint64_t Controller::dump(Recording& recording, const std::string& path, const Retention& wanted,
                               std::optional<Nanos> cutoff) {
  if (!recording.is_running()) refuse(format("Recording {} has not started", recording.plan().name()));
  const std::int64_t id = recording.plan().id;
  announce_dump(cutoff.value_or(cutoff_in(recording.plan().parameters.choices)));
  commit_chunk_end_events();
  flush();
  if (find(id) == recordings_.end()) refuse("The recording has stopped, since its file could not be written");
  return recording.dump(path.empty() ? recording.plan().destination : path, wanted);
}

std::uint64_t Controller::stop(Recording& recording, const std::string& path) {
  const std::int64_t id = recording.plan().id;
  if (recording.is_running()) {
    announce_dump(cutoff_in(recording.plan().parameters.choices));
    commit_chunk_end_events();
    flush(Flush::kQuiet, &recording);
  }
  std::list<Recording> stopped;
  if (const auto place = find(id); place != recordings_.end()) stopped.splice(stopped.end(), recordings_, place);
  apply_settings();
  publish([] { return JavaIsWanted{}; });
  if (stopped.empty() || !recording.is_running()) return 0;
  const std::string& destination = path.empty() ? recording.plan().destination : path;
  return destination.empty() ? 0 : recording.dump(destination);
}

void Controller::stop_or_warn(Recording& recording) {
  const std::string place = recording.plan().destination;
  try {
    stop(recording);
  } catch (const std::runtime_error& error) {
    warn(place, error);
  }
}

void Controller::stop_all() {
  if (!may_write_) recordings_.clear();
  const auto is_left_open = [](const Recording& each) { return each.plan().parameters.dump_on_exit == false; };
  // The first flush may not have come yet.
  if (std::ranges::any_of(recordings_, is_left_open)) flush();
  recordings_.remove_if(is_left_open);
  while (!recordings_.empty()) stop_or_warn(recordings_.front());
  set_java_recording(false);
}

void Controller::set_java_recording(bool is_recording) {
  may_write_ = may_write_ || is_recording;
  if (!is_recording) {
    if (java_.output) flush();
    close_java_output(/*ends_streams=*/false);
    java_ = {};
  }
  java_.is_recording = is_recording;
  if (is_recording && !java_.output && !java_.has_failed) {
    end_chunk();
    java_.memory = make_memory_store();
    begin_chunk();
  }
  apply_settings();
}

void Controller::set_java_choices(std::vector<Choices> choices) {
  java_.choices = std::move(choices);
  apply_settings();
}

void Controller::set_java_output(const std::string& path, bool ends_streams) {
  may_write_ = true;
  if (path.empty() && !java_.is_recording) return;
  // Java's recordings in memory have no other way to a file than to become the start of the next.
  const bool keeps_chunk = java_.memory && !path.empty();
  if (!java_.is_recording) commit_chunk_end_events();
  flush(keeps_chunk ? Flush::kQuiet : Flush::kEndsChunk);
  close_java_output(ends_streams);
  std::optional<ChunkStore> memory = std::exchange(java_.memory, std::nullopt);
  try {
    if (!java_.has_failed && path.empty()) java_.memory = make_memory_store();
    if (!java_.has_failed && !path.empty()) java_.output.emplace(path);
    if (java_.output && keeps_chunk) java_.output->take_over(*memory);
  } catch (const std::runtime_error& error) {
    java_.output.reset();
    java_.has_failed = true;
    warn(path, error);
  }
  if (!keeps_chunk) begin_chunk();
  flush();
}

void Controller::close_java_output(bool ends_streams) {
  try {
    if (java_.output) java_.output->finish(ends_streams);
  } catch (const std::runtime_error& error) {
    warn("the repository", error);
  }
  java_.output.reset();
}

void Controller::commit_chunk_end_events() {
  if (!has_chunk_) return;
  periodic_.end_chunk();
  writer_.commit_costs();
}

void Controller::rotate() {
  if (java_.output) {
    if (!wants_rotation_.exchange(true)) publish([] { return JavaIsWanted{}; });
  } else if (has_chunk_ && !may_write_) {
    // Another recording at start-up, which joins a chunk of which nothing has been written.
    for (Recording& each : recordings_) {
      if (each.state == Recording::State::kStarting) each.state = Recording::State::kRunning;
    }
    apply_settings();
  } else {
    end_chunk();
    begin_chunk();
  }
}

void Controller::end_chunk() {
  commit_chunk_end_events();
  flush(Flush::kEndsChunk);
}

void Controller::begin_chunk() {
  writer_.begin_chunk();
  for (Recording& recording : recordings_) {
    if (recording.state == Recording::State::kStarting) recording.state = Recording::State::kRunning;
  }
  wants_rotation_ = false;
  must_describe_ = true;
  next_flush_ = 0;
  periodic_.begin_chunk();
  apply_settings();
}

void Controller::flush(Flush kind, const Recording* ending) {
  if (!has_chunk_) return;
  describe_recordings();
  writer_.collect();
  write(kind, ending);
  next_flush_ = next_beat(flush_interval(), monotonic_now());
}

void Controller::write(Flush kind, const Recording* ending) {
  const ChunkUpdate update = writer_.flush(kind, java_.output ? HeaderCopy::kYes : HeaderCopy::kNo);
  recordings_.remove_if([&](Recording& recording) {
    try {
      if (recording.is_running()) recording.write(update, &recording == ending);
      return false;
    } catch (const std::runtime_error& error) {
      warn(recording.plan().destination.empty() ? "a temporary file" : recording.plan().destination, error);
      publish([] { return JavaIsWanted{}; });
      return true;
    }
  });
  try {
    if (java_.output) java_.output->write(update);
    if (java_.memory) java_.memory->write(update);
  } catch (const std::runtime_error& error) {
    java_.output.reset();
    java_.memory.reset();
    java_.has_failed = true;
    warn("the repository", error);
  }
}

void Controller::warn(std::string_view place, const std::exception& error) {
  has_lost_a_recording_ = true;
  // One full disk stops a recording's file and its copy in the repository, at much the same time.
  const bool is_echo = java_.is_recording && last_warning_ != 0 && monotonic_now() - last_warning_ < kNanosPerSecond;
  last_warning_ = monotonic_now();
  if (!is_echo)
    print_error_line(format("Godwit: warning: the flight recording to {} has stopped: {}", place, error.what()));
}

void Controller::apply_settings() {
  Settings settings;
  has_chunk_ = java_.output || java_.memory;
  for (const Choices& choices : java_.choices) {
    if (has_chunk_) merge_choices(choices, settings);
  }
  for (const Recording& recording : recordings_) {
    if (!recording.is_running()) continue;
    has_chunk_ = true;
    merge_choices(recording.plan().parameters.choices, settings);
  }
  if (settings == settings_) return;
  settings_ = settings;
  must_describe_ = true;
  ActiveSettings::apply(settings_);
  periodic_.configure(settings_);
  configure_listeners(settings_);
  configure_sampler(settings_);
  const RunningScope running;
  publish([&] { return SettingsChanged{settings_}; });
}

void Controller::describe_recordings() {
  if (!std::exchange(must_describe_, false)) return;
  const Nanos now = monotonic_now();
  for (const Recording& recording : recordings_) {
    if (!recording.is_running()) continue;
    const RecordingPlan& plan = recording.plan();
    const Parameters& parameters = plan.parameters;
    const Text destination = plan.destination.empty() ? Text{} : Text{Text::Form::kUtf8, plan.destination};
    commit<"jdk.ActiveRecording">(now, plan.id, plan.name(), destination, parameters.to_disk,
                                  millis_or_unlimited(parameters.max_age), parameters.flush_interval / kNanosPerMilli,
                                  parameters.max_size, writer_.wall_time_of(plan.start) / kNanosPerMilli,
                                  millis_or_unlimited(parameters.duration));
  }
  for (TypeIndex type = 0; type < kTypeCount && is_enabled<"jdk.ActiveSetting">(); ++type) {
    if (kSchema[type].kind != TypeKind::kEvent) continue;
    for_each_setting(kSchema[type], settings_[type], [&](std::string_view name, const std::string& value) {
      commit<"jdk.ActiveSetting">(now, id_of(type), name, value);
    });
  }
}

}  // namespace godwit::jfr

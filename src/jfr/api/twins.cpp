#include "jfr/api/twins.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "jfr/api/java_recorder.h"
#include "jfr/api/natives.h"
#include "jfr/control/controller.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/objects/allocation.h"
#include "vm/objects/backtrace.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"
#include "vm/threads/monitors.h"

namespace godwit::jfr {
namespace {

using vm::Handle;
using vm::KnownField;
using vm::KnownMethod;
using vm::Object;

constexpr std::string_view kRecorder = "jdk/jfr/internal/PlatformRecorder";
constexpr std::string_view kRecording = "jdk/jfr/internal/PlatformRecording";
constexpr std::string_view kChunk = "jdk/jfr/internal/RepositoryChunk";

constinit KnownField<Object*> flight_recorder{"jdk/jfr/FlightRecorder", "platformRecorder"};
constinit KnownField<Object*> recorder_internal{"jdk/jfr/FlightRecorder", "internal"};
constinit KnownField<std::int64_t> recording_counter{kRecorder, "recordingCounter"};
constinit KnownField<bool> is_in_shutdown{kRecorder, "inShutdown"};
constinit KnownField<Object*> recording_internal{"jdk/jfr/Recording", "internal"};
constinit KnownField<std::int64_t> recording_id{kRecording, "id"};
constinit KnownField<Object*> delayed_state{"jdk/jfr/RecordingState", "DELAYED"};
constinit KnownMethod to_string{"java/lang/Object", "toString", "()Ljava/lang/String;"};
constinit KnownMethod duration_of{"java/time/Duration", "ofNanos", "(J)Ljava/time/Duration;"};
constinit KnownMethod instant_of{"java/time/Instant", "ofEpochSecond", "(JJ)Ljava/time/Instant;"};

struct Twin {
  gc::Slot* recording;  // A PlatformRecording.
  bool has_started;
};

/// By id, under the monitor of Java's recorder.
auto& twins = *new std::map<std::int64_t, Twin>;

struct Original {
  RecordingPlan plan;
  Recording::State state;
};

Handle platform_recorder() { return Handle(recorder_internal.get(flight_recorder.get(nullptr))); }
Handle string_of(std::string_view text) { return Handle(vm::make_string(vm::from_standard_utf8(text))); }

Handle instant_at(Nanos time) {
  return instant_of.call<Handle>(std::int64_t{0}, Controller::get().writer().wall_time_of(time));
}

template <typename... Arguments>
void tell(Handle recording, std::string_view method, std::string_view descriptor, Arguments... arguments) {
  KnownMethod(kRecording, method, descriptor).call(recording, arguments...);
}

void with_original(std::int64_t id, FunctionRef<void(Recording&)> work) {
  Controller::get().perform([&] {
    std::list<Recording>& all = Controller::get().recordings();
    const auto found = std::ranges::find(all, id, [](const Recording& each) { return each.plan().id; });
    if (found != all.end()) work(*found);
  });
}

std::vector<Original> originals() {
  std::vector<Original> all;
  Controller::get().perform([&] {
    for (const Recording& each : Controller::get().recordings()) all.push_back({each.plan(), each.state});
  });
  return all;
}

Twin make_twin(const RecordingPlan& plan) {
  static constinit KnownMethod put{"java/util/HashMap", "put",
                                   "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"};
  const Parameters& parameters = plan.parameters;
  const Handle settings = KnownMethod("java/util/HashMap", "<init>", "()V").construct();
  for (const auto& [key, value] : parameters.choices) {
    const vm::HandleScope scope;
    put.call(settings, string_of(key), string_of(value));
  }
  const std::int64_t counter = recording_counter.in(platform_recorder().get()).exchange(plan.id - 1);
  const Handle made = KnownMethod("jdk/jfr/Recording", "<init>", "(Ljava/util/Map;)V").construct(settings);
  recording_counter.set(platform_recorder().get(), std::max(counter, plan.id));

  const Handle twin(recording_internal.get(made.get()));
  tell(twin, "setName", "(Ljava/lang/String;)V", string_of(plan.name()));
  tell(twin, "setMaxSize", "(J)V", parameters.to_disk ? parameters.max_size : recorder_options.memory_size);
  if (parameters.max_age != 0)
    tell(twin, "setMaxAge", "(Ljava/time/Duration;)V", duration_of.call<Handle>(parameters.max_age));
  tell(twin, "setShouldWriteActiveRecordingEvent", "(Z)V", false);
  tell(twin, "setState", "(Ljdk/jfr/RecordingState;)V", Handle(delayed_state.get(nullptr)));
  return {vm::heap().strong_roots().allocate(twin.get()), false};
}

/// What was recorded before Java's first chunk becomes one more, under a name that streams pass over.
void hand_over_history(const RecordingPlan& plan, Handle twin) {
  const auto repository =
      KnownMethod("jdk/jfr/internal/Repository", "getRepository", "()Ljdk/jfr/internal/Repository;").call<Handle>();
  const auto folder = KnownMethod("jdk/jfr/internal/Repository", "getRepositoryPath", "()Ljava/nio/file/Path;")
                          .call<Handle>(repository);
  const std::string path = format("{}/{}.history", native_text(to_string.call<Object*>(folder)), plan.id);
  Nanos end = 0;
  std::uint64_t size = 0;
  try {
    with_original(plan.id, [&](Recording& original) {
      end = Controller::get().writer().chunk_start();
      size = original.dump(path, {.end = end - 1});
    });
  } catch (const std::runtime_error& error) {
    print_error_line(
        format("Godwit: warning: jdk.jfr will lack the beginning of recording {}: {}", plan.name(), error.what()));
  }
  if (size == 0) return;
  const Handle chunk = KnownMethod(kChunk, "<init>", "(Ljava/nio/file/Path;)V").construct(make_path(path));
  KnownMethod(kChunk, "setStartTime", "(Ljava/time/Instant;)V").call(chunk, instant_at(plan.start));
  KnownMethod(kChunk, "finish", "(Ljava/time/Instant;)Z").call(chunk, instant_at(end));
  tell(twin, "appendChunk", "(Ljdk/jfr/internal/RepositoryChunk;)V", chunk);
  KnownMethod(kChunk, "release", "()V").call(chunk);
}

void start_twin(const Original& original, Twin& twin) {
  twin.has_started = true;
  const Handle recording(twin.recording->load());
  tell(recording, "start", "()J");
  tell(recording, "setStartTime", "(Ljava/time/Instant;)V", instant_at(original.plan.start));
  if (const Nanos duration = original.plan.parameters.duration; duration != 0) {
    tell(recording, "setInternalDuration", "(Ljava/time/Duration;)V", duration_of.call<Handle>(duration));
  }
  if (original.state == Recording::State::kRunning) hand_over_history(original.plan, recording);
}

void print_view(const std::string& path, const std::string& view) {
  constexpr std::string_view kConfiguration = "jdk/jfr/internal/query/Configuration";
  constexpr std::string_view kPrinter = "jdk/jfr/internal/util/Output$BufferedPrinter";
  constexpr std::string_view kViews = "jdk/jfr/internal/query/ViewPrinter";
  const Handle out(KnownField<Object*>("java/lang/System", "out").get(nullptr));
  const Handle printer = KnownMethod(kPrinter, "<init>", "(Ljava/io/PrintStream;)V").construct(out);
  const Handle configuration = KnownMethod(kConfiguration, "<init>", "()V").construct();
  KnownField<Object*>(kConfiguration, "output").set(configuration.get(), printer.get());
  const auto stream =
      KnownMethod("jdk/jfr/consumer/EventStream", "openFile", "(Ljava/nio/file/Path;)Ljdk/jfr/consumer/EventStream;")
          .call<Handle>(make_path(path));
  const Handle views =
      KnownMethod(kViews, "<init>", "(Ljdk/jfr/internal/query/Configuration;Ljdk/jfr/consumer/EventStream;)V")
          .construct(configuration, stream);
  KnownMethod(kViews, "execute", "(Ljava/lang/String;)V").call(views, string_of(view));
  KnownMethod(kPrinter, "flush", "()V").call(printer);
}

}  // namespace

Handle make_path(const std::string& path) {
  const Handle file = KnownMethod("java/io/File", "<init>", "(Ljava/lang/String;)V").construct(string_of(path));
  return KnownMethod("java/io/File", "toPath", "()Ljava/nio/file/Path;").call<Handle>(file);
}

std::int64_t next_java_recording_id() {
  return is_java_awake() ? recording_counter.get(platform_recorder().get()) + 1 : 0;
}

void update_twins() {
  const vm::MonitorScope monitor(platform_recorder());
  if (is_in_shutdown.get(nullptr)) return;
  const std::vector<Original> all = originals();
  for (const Original& original : all) {
    if (!twins.contains(original.plan.id)) twins.emplace(original.plan.id, make_twin(original.plan));
  }
  for (const Original& original : all) {
    // A listener to the start of one may have stopped another.
    const auto twin = twins.find(original.plan.id);
    if (twin != twins.end() && original.state != Recording::State::kDelayed && !twin->second.has_started)
      start_twin(original, twin->second);
  }
  const auto is_orphan = [&](const auto& twin) {
    return std::ranges::none_of(all, [&](const Original& each) { return each.plan.id == twin.first; });
  };
  for (auto orphan = twins.end(); (orphan = std::ranges::find_if(twins, is_orphan)) != twins.end();) {
    const std::int64_t id = orphan->first;
    tell(Handle(orphan->second.recording->load()), "close", "()V");
    if (const auto entry = twins.extract(id)) vm::heap().strong_roots().release(entry.mapped().recording);
  }
}

Word stop_recording(WrappedCall& call) {
  const std::int64_t id = recording_id.get(call.object(0).get());
  {
    const vm::MonitorScope monitor(platform_recorder());
    is_stopping_twin = twins.contains(id);
  }
  const bool is_twin = is_stopping_twin;
  Word result = 0;
  try {
    result = call.proceed();
  } catch (const vm::JavaException&) {
    is_stopping_twin = false;
    throw;
  }
  is_stopping_twin = false;
  // At exit the original goes on until the VM's last moment.
  if (!is_twin || is_in_shutdown.get(nullptr)) return result;
  const vm::MonitorScope monitor(platform_recorder());
  with_original(id, [](Recording& original) { Controller::get().stop_or_warn(original); });
  if (const auto entry = twins.extract(id)) vm::heap().strong_roots().release(entry.mapped().recording);
  return result;
}

void print_reports() {
  for (const Original& original : originals()) {
    const RecordingPlan& plan = original.plan;
    if (plan.parameters.reports.empty() || original.state != Recording::State::kRunning) continue;
    try {
      with_original(plan.id, [](Recording& recording) { Controller::get().stop(recording); });
      for (const std::string& view : plan.parameters.reports) print_view(plan.destination, view);
    } catch (const std::runtime_error& error) {
      print_error_line(format("Godwit: warning: no report on recording {}: {}", plan.name(), error.what()));
    } catch (const vm::JavaException&) {
      print_error_line(format("Godwit: warning: no report on recording {}: {}", plan.name(),
                              vm::describe_throwable(vm::take_thrown().get())));
    }
  }
}

}  // namespace godwit::jfr

#include "jfr/api/twins.h"

#include <algorithm>
#include <map>

#include "base/text/format.h"
#include "jfr/api/java_recorder.h"
#include "jfr/api/java_values.h"
#include "jfr/api/natives.h"
#include "jfr/control/controller.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/threads/monitors/monitors.h"

namespace godwit::jfr {
namespace {

using vm::Handle;
using vm::KnownField;
using vm::KnownMethod;
using vm::Object;
using Original = Controller::Listed;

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
constinit KnownMethod duration_of{"java/time/Duration", "ofNanos", "(J)Ljava/time/Duration;"};
constinit KnownMethod instant_of{"java/time/Instant", "ofEpochSecond", "(JJ)Ljava/time/Instant;"};

struct Twin {
  gc::Slot* recording;  // A PlatformRecording.
  bool has_started;
};

/// By id, under the monitor of Java's recorder.
std::map<std::int64_t, Twin> twins;

Handle platform_recorder() { return Handle(recorder_internal.get(flight_recorder.get(nullptr))); }

Handle instant_at(Nanos time) {
  return instant_of.call<Handle>(std::int64_t{0}, Controller::get().writer().wall_time_of(time));
}

template <typename... Arguments>
void tell(Handle recording, std::string_view method, std::string_view descriptor, Arguments... arguments) {
  KnownMethod(kRecording, method, descriptor).call(recording, arguments...);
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
  const std::string path = format("{}/{}.history", to_text(folder), plan.id);
  Nanos end = 0;
  std::uint64_t size = 0;
  try {
    Controller::get().with_recording(plan.id, [&](Recording& original) {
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

void forget_twin(std::int64_t id) {
  if (const auto entry = twins.extract(id)) vm::heap().strong_roots().release(entry.mapped().recording);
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

}  // namespace

std::int64_t next_java_recording_id() {
  return is_java_awake() ? recording_counter.get(platform_recorder().get()) + 1 : 0;
}

void update_twins() {
  const vm::MonitorScope monitor(platform_recorder());
  if (is_in_shutdown.get(nullptr)) return;
  const std::vector<Original> all = Controller::get().list_recordings();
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
    forget_twin(id);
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
  Controller::get().with_recording(id, [](Recording& original) { Controller::get().stop_or_warn(original); });
  forget_twin(id);
  return result;
}

}  // namespace godwit::jfr

#include "jfr/sources/library_events.h"

#include <algorithm>

#include "jfr/events/commit.h"
#include "vm/classes/loader.h"
#include "vm/code/builtins.h"
#include "vm/code/routines.h"
#include "vm/events.h"
#include "vm/objects/known.h"

namespace godwit::jfr {
namespace {

using vm::kBuiltin;
using vm::Object;

constinit vm::KnownField<Nanos> sleep_start{"jdk/internal/event/Event", "startTime"};
constinit vm::KnownField<Nanos> sleep_time{"jdk/internal/event/ThreadSleepEvent", "time"};

/// These classes ask their events nothing until a static field of theirs is set.
constexpr std::string_view kTracedClasses[] = {"java/lang/Throwable", "java/io/FileInputStream",
                                               "java/io/FileOutputStream", "java/io/RandomAccessFile",
                                               "sun/nio/ch/FileChannelImpl"};
std::atomic<bool> vm_has_started = false;
std::atomic<bool> wants_tracing = false;
/// Each thread has its own share: one atomic addition would cost a throw more than all the rest.
vm::CounterId throwable_count = vm::CounterId::kNone;
std::atomic<std::uint32_t> writers_round = 0;

/// `commit`, `offer` and the method that times the operation.
constexpr CurrentStack kIoStack{3};

void start_tracing(const vm::Class& type) {
  pointer_to<std::atomic<bool>>(type.declared_field("jfrTracing")->offset)->store(true);
}

void update_tracing() {
  if (!vm_has_started || !wants_tracing) return;
  for (const std::string_view name : kTracedClasses) {
    if (const vm::Class* type = vm::Loader::boot().find_loaded(name)) start_tracing(*type);
  }
}

void on_initializing(const vm::ClassInitializing& event) {
  const vm::Class& type = *event.type;
  if (vm_has_started && type.loader->is_boot() && std::ranges::contains(kTracedClasses, type.name)) start_tracing(type);
}

void on_settings(const SettingsChanged& /*event*/) {
  begin_throttle_round();
  if (wants_tracing) return;
  throwable_count = vm::make_counter();
  wants_tracing = true;
  Channel<vm::ClassInitializing>::subscribe(on_initializing);
  update_tracing();
}

template <TypeName Name>
bool should_commit(Nanos duration) {
  return ActiveSettings::wants(Name.index, duration);
}

template <TypeName Name>
bool should_throttle_commit(Nanos duration) {
  return should_commit<Name>(duration) && ActiveSettings::admit(Name.index);
}

template <TypeName Name>
void bind_io(std::string_view stub, vm::NativeBody commit_body) {
  vm::register_builtin(stub, "enabled", "", kBuiltin<is_enabled<Name>>);
  vm::register_builtin(stub, "timestamp", "", kBuiltin<monotonic_now>);
  vm::register_builtin(stub, "shouldCommit", "(J)Z", kBuiltin<should_commit<Name>>);
  vm::register_builtin(stub, "shouldThrottleCommit", "", kBuiltin<should_throttle_commit<Name>>);
  vm::register_builtin(stub, "commit", "", commit_body);
}

void file_read(Nanos start, Nanos duration, Object* path, std::int64_t bytes, bool is_at_end) {
  commit<"jdk.FileRead">(start, duration, kIoStack, text_of(path), bytes, is_at_end);
}

void file_write(Nanos start, Nanos duration, Object* path, std::int64_t bytes) {
  commit<"jdk.FileWrite">(start, duration, kIoStack, text_of(path), bytes);
}

void file_force(Nanos start, Nanos duration, Object* path, bool with_metadata) {
  commit<"jdk.FileForce">(start, duration, CurrentStack{2}, text_of(path), with_metadata);
}

void socket_read(Nanos start, Nanos duration, Object* host, Object* address, std::int32_t port, std::int64_t timeout,
                 std::int64_t bytes, bool is_at_end) {
  commit<"jdk.SocketRead">(start, duration, kIoStack, text_of(host), text_of(address), port, timeout, bytes, is_at_end);
}

void socket_write(Nanos start, Nanos duration, Object* host, Object* address, std::int32_t port, std::int64_t bytes) {
  commit<"jdk.SocketWrite">(start, duration, kIoStack, text_of(host), text_of(address), port, bytes);
}

/// Even the throttle's clock would slow a flood of exceptions by a percent. So after a refusal a thread turns its next
/// few away unasked, unless the writer has come by since and the flood may be over.
bool admit_throwable() {
  constexpr TypeIndex kEvent = index_of("jdk.JavaExceptionThrow");
  constexpr std::uint8_t kUnasked = 15;
  static thread_local std::uint8_t left = 0;
  static thread_local std::uint32_t refused_in = 0;
  const std::uint32_t round = writers_round.load(std::memory_order_relaxed);
  if (left != 0 && refused_in == round) {
    --left;
    TurnedAway::note(kEvent);
    return false;
  }
  const bool is_admitted = ActiveSettings::admit(kEvent);
  left = is_admitted ? 0 : kUnasked;
  refused_in = round;
  return is_admitted;
}

/// From Throwable's constructors. As a builtin it has a frame of its own to skip, and as a routine none.
template <std::size_t kOwnFrames>
bool trace_throwable(Object* mirror, Object* message) {
  // Not the thread's own, whose mere existence makes each native call look for a counter.
  static thread_local vm::Shares shares;
  shares.prepare();
  shares.add(throwable_count);
  if (!is_enabled<"jdk.JavaExceptionThrow">() || !admit_throwable()) return false;
  commit<"jdk.JavaExceptionThrow">(monotonic_now(), CurrentStack{kOwnFrames}, text_of(message),
                                   &vm::Class::from_mirror(mirror));
  return true;
}

/// From Error's, after the above.
void trace_error(Object* mirror, Object* message) {
  const vm::Class& type = vm::Class::from_mirror(mirror);
  if (type.name != "java/lang/OutOfMemoryError")
    commit<"jdk.JavaErrorThrow">(monotonic_now(), CurrentStack{1}, text_of(message), &type);
}

void begin_sleep(Object* event) { sleep_start.set(event, monotonic_now()); }

void end_sleep(Object* event) {
  const Nanos start = sleep_start.get(event);
  commit<"jdk.ThreadSleep">(start, monotonic_now() - start, CurrentStack{1}, sleep_time.get(event));
}

// jdk.jfr describes its own recordings, and the settings of its own types.

void active_recording(Nanos time, std::int64_t id, Object* name, Object* destination, bool to_disk,
                      std::int64_t max_age, std::int64_t flush_interval, std::int64_t max_size, std::int64_t start,
                      std::int64_t duration) {
  commit<"jdk.ActiveRecording">(time, id, text_of(name), text_of(destination), to_disk, max_age, flush_interval,
                                max_size, start, duration);
}

void active_setting(Nanos time, TypeId type, Object* name, Object* value) {
  if (type >= kFirstJavaId) commit<"jdk.ActiveSetting">(time, type, text_of(name), text_of(value));
}

}  // namespace

void begin_throttle_round() { ++writers_round; }

void commit_exception_count() {
  commit<"jdk.ExceptionStatistics">(monotonic_now(), vm::sum_of_shares(throwable_count));
}

void register_library_events() {
  bind_io<"jdk.FileRead">("jdk/internal/event/FileReadEvent", kBuiltin<file_read>);
  bind_io<"jdk.FileWrite">("jdk/internal/event/FileWriteEvent", kBuiltin<file_write>);
  bind_io<"jdk.FileForce">("jdk/internal/event/FileForceEvent", kBuiltin<file_force>);
  bind_io<"jdk.SocketRead">("jdk/internal/event/SocketReadEvent", kBuiltin<socket_read>);
  bind_io<"jdk.SocketWrite">("jdk/internal/event/SocketWriteEvent", kBuiltin<socket_write>);
  bind_io<"jdk.ActiveRecording">("jdk/jfr/events/ActiveRecordingEvent", kBuiltin<active_recording>);
  bind_io<"jdk.ActiveSetting">("jdk/jfr/events/ActiveSettingEvent", kBuiltin<active_setting>);
  constexpr std::string_view kTracer = "jdk/internal/event/ThrowableTracer";
  vm::register_builtin(kTracer, "traceThrowable", "", kBuiltin<trace_throwable<1>>);
  vm::register_routine(kTracer, "traceThrowable", "", vm::kRoutine<trace_throwable<0>>);
  vm::register_builtin(kTracer, "traceError", "", kBuiltin<trace_error>);

  constexpr std::string_view kSleep = "jdk/internal/event/ThreadSleepEvent";
  vm::register_builtin(kSleep, "isEnabled", "", kBuiltin<is_enabled<"jdk.ThreadSleep">>);
  vm::register_builtin(kSleep, "begin", "", kBuiltin<begin_sleep>);
  vm::register_builtin(kSleep, "commit", "", kBuiltin<end_sleep>);

  Channel<SettingsChanged>::subscribe(on_settings);
  Channel<vm::VmStarted>::subscribe([](const vm::VmStarted& /*event*/) {
    vm_has_started = true;
    update_tracing();
  });
}

}  // namespace godwit::jfr

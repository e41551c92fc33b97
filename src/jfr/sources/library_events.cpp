#include "jfr/sources/library_events.h"

#include "jfr/events/commit.h"
#include "vm/classes/loader.h"
#include "vm/code/builtins.h"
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
std::atomic<std::int64_t> throwable_count = 0;

/// `commit`, `offer` and the method that times the operation.
constexpr CurrentStack kFileStack{3};
constexpr CurrentStack kSocketStack{3};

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
  if (vm_has_started && type.loader->is_boot() && std::ranges::count(kTracedClasses, type.name) != 0)
    start_tracing(type);
}

void on_settings(const SettingsChanged& /*event*/) {
  if (wants_tracing.exchange(true)) return;
  Channel<vm::ClassInitializing>::subscribe(on_initializing);
  update_tracing();
}

template <TypeName Name>
bool should_commit(Nanos duration) {
  return ActiveSettings::wants(Name.index, duration);
}

template <TypeName Name>
bool should_throttle_commit(Nanos duration, Nanos end) {
  return should_commit<Name>(duration) && ActiveSettings::admit(Name.index, end);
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
  commit<"jdk.FileRead">(start, duration, kFileStack, text_of(path), bytes, is_at_end);
}

void file_write(Nanos start, Nanos duration, Object* path, std::int64_t bytes) {
  commit<"jdk.FileWrite">(start, duration, kFileStack, text_of(path), bytes);
}

void file_force(Nanos start, Nanos duration, Object* path, bool with_metadata) {
  commit<"jdk.FileForce">(start, duration, CurrentStack{2}, text_of(path), with_metadata);
}

void socket_read(Nanos start, Nanos duration, Object* host, Object* address, std::int32_t port, std::int64_t timeout,
                 std::int64_t bytes, bool is_at_end) {
  commit<"jdk.SocketRead">(start, duration, kSocketStack, text_of(host), text_of(address), port, timeout, bytes,
                           is_at_end);
}

void socket_write(Nanos start, Nanos duration, Object* host, Object* address, std::int32_t port, std::int64_t bytes) {
  commit<"jdk.SocketWrite">(start, duration, kSocketStack, text_of(host), text_of(address), port, bytes);
}

/// From Throwable's constructors.
void trace_throwable(Object* mirror, Object* message) {
  throwable_count.fetch_add(1, std::memory_order_relaxed);
  if (!is_enabled<"jdk.JavaExceptionThrow">()) return;
  // The throttle turns away nearly all of a flood. The kernel's last tick is precise enough for it, and far cheaper.
  if (!ActiveSettings::admit(index_of("jdk.JavaExceptionThrow"), read_clock(CLOCK_MONOTONIC_COARSE))) return;
  const Nanos now = monotonic_now();
  commit<"jdk.JavaExceptionThrow">(now, CurrentStack{1}, text_of(message), &vm::Class::from_mirror(mirror));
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

void commit_exception_count() { commit<"jdk.ExceptionStatistics">(monotonic_now(), throwable_count.load()); }

void register_library_events() {
  bind_io<"jdk.FileRead">("jdk/internal/event/FileReadEvent", kBuiltin<file_read>);
  bind_io<"jdk.FileWrite">("jdk/internal/event/FileWriteEvent", kBuiltin<file_write>);
  bind_io<"jdk.FileForce">("jdk/internal/event/FileForceEvent", kBuiltin<file_force>);
  bind_io<"jdk.SocketRead">("jdk/internal/event/SocketReadEvent", kBuiltin<socket_read>);
  bind_io<"jdk.SocketWrite">("jdk/internal/event/SocketWriteEvent", kBuiltin<socket_write>);
  bind_io<"jdk.ActiveRecording">("jdk/jfr/events/ActiveRecordingEvent", kBuiltin<active_recording>);
  bind_io<"jdk.ActiveSetting">("jdk/jfr/events/ActiveSettingEvent", kBuiltin<active_setting>);
  vm::register_builtin("jdk/internal/event/ThrowableTracer", "traceThrowable", "", kBuiltin<trace_throwable>);
  vm::register_builtin("jdk/internal/event/ThrowableTracer", "traceError", "", kBuiltin<trace_error>);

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

#include "jfr/api/natives.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/options.h"
#include "base/text/format.h"
#include "jfr/api/event_classes.h"
#include "jfr/api/java_values.h"
#include "jfr/control/controller.h"
#include "jfr/events/owner.h"
#include "jfr/sources/machine.h"
#include "vm/classes/initialization.h"
#include "vm/code/builtins.h"
#include "vm/objects/strings.h"
#include "vm/threads/java_thread.h"

namespace godwit::jfr {
namespace {

using vm::Handle;
using vm::kBuiltin;
using vm::Object;

constexpr std::string_view kJvm = "jdk/jfr/internal/JVM";

constinit vm::KnownField<std::int32_t> tag_level{"jdk/jfr/internal/LogTag", "tagSetLevel"};
constinit vm::KnownMethod new_list{"java/util/ArrayList", "<init>", "()V"};
constinit vm::KnownMethod add_to_list{"java/util/ArrayList", "add", "(Ljava/lang/Object;)Z"};

std::atomic<bool> java_is_recording = false;
std::atomic<bool> next_chunk_is_last = false;

void in_writer(FunctionRef<void(Controller&)> work) {
  Controller::get().perform([&] { work(Controller::get()); });
}

bool yes() { return true; }

/// The scale of ticks is measured from here.
void make_controller() { Controller::get(); }

template <bool kIsRecording>
void set_recording() {
  java_is_recording = kIsRecording;
  in_writer([](Controller& controller) { controller.set_java_recording(kIsRecording); });
}

bool is_recording() { return java_is_recording; }
void mark_chunk_final() { next_chunk_is_last = true; }
bool should_rotate() { return Controller::get().wants_rotation(); }

void set_output(Object* file) {
  const std::string path = native_text(file);
  in_writer([&](Controller& controller) { controller.set_java_output(path, next_chunk_is_last.exchange(false)); });
}

void flush() {
  in_writer([](Controller& controller) { controller.flush(Flush::kAnnounced); });
}

void emit_old_objects(Nanos cutoff) {
  if (!is_stopping_twin) in_writer([&](Controller& /*controller*/) { Controller::announce_dump(cutoff); });
}

void store_descriptor(Object* bytes) {
  const std::span<char> descriptor = static_cast<vm::Array*>(bytes)->elements<char>();
  Controller::get().writer().with_chunk(
      [&](ChunkWriter& chunk) { chunk.metadata().merge_java_types({descriptor.data(), descriptor.size()}); });
}

void set_repository(Object* folder) { chmod(native_text(folder).c_str(), S_IRWXU); }

Nanos chunk_start() { return Controller::get().writer().wall_time_of(Controller::get().writer().chunk_start()); }
Nanos nanos_now() { return Controller::get().writer().wall_time_of(monotonic_now()); }
std::int64_t ticks_per_second() { return kNanosPerSecond; }
double ticks_per_nanosecond() { return 1; }

TypeId id_of_named_type(Object* name) { return id_of(find_type(vm::utf8_of(name)).value()); }
TypeId id_of_class(Object* mirror) { return type_id_of(vm::Class::from_mirror(mirror)); }

Object* get_configuration(Handle mirror) {
  vm::Class& type = vm::Class::from_mirror(mirror.get());
  // That registers it. To wait for another thread's initialisation would be to wait with Java's locks held.
  if (type.state < vm::ClassState::kInitializing) vm::initialize(type);
  return configuration_of(type);
}

bool configure(Handle mirror, Handle configuration) {
  set_configuration(vm::Class::from_mirror(mirror.get()), configuration);
  return true;
}

Object* all_event_classes() {
  const Handle list = new_list.construct();
  for (const Handle mirror : configured_event_classes()) add_to_list.call(list, mirror);
  return list.get();
}

std::int64_t thread_id(Object* thread) { return vm::known::thread_id.get(thread); }
void exclude(Object* thread) { set_excluded(thread_id(thread), true); }
void include(Object* thread) { set_excluded(thread_id(thread), false); }
bool is_thread_excluded(Object* thread) { return is_excluded(thread_id(thread)); }

void subscribe_log(Object* tag) {
  constexpr std::int32_t kWarnings = 4;
  tag_level.set(tag, kWarnings);
}

void warn(Object* message) { print_error_line(format("Godwit: warning: flight recorder: {}", native_text(message))); }
void log(std::int32_t /*tag*/, std::int32_t /*level*/, Object* message) { warn(message); }

Object* process_id() { return vm::make_string(std::to_string(getpid())); }
Object* dump_path() { return vm::make_string(""); }
bool is_containerized() { return options().is_limited_by_container; }

}  // namespace

Word ignore(vm::Method& /*method*/, const Word* /*arguments*/) { return 0; }

void register_natives() {
  const std::pair<std::string_view, vm::NativeBody> natives[] = {
      {"registerNatives", kBuiltin<make_controller>},
      {"beginRecording", kBuiltin<set_recording<true>>},
      {"endRecording", kBuiltin<set_recording<false>>},
      {"isRecording", kBuiltin<is_recording>},
      {"markChunkFinal", kBuiltin<mark_chunk_final>},
      {"shouldRotateDisk", kBuiltin<should_rotate>},
      {"setOutput", kBuiltin<set_output>},
      {"setRepositoryLocation", kBuiltin<set_repository>},
      {"emitOldObjectSamples", kBuiltin<emit_old_objects>},
      {"emitDataLoss", kBuiltin<ThreadBuffer::count_loss>},
      {"storeMetadataDescriptor", kBuiltin<store_descriptor>},
      {"getChunkStartNanos", kBuiltin<chunk_start>},
      {"nanosNow", kBuiltin<nanos_now>},
      {"counterTime", kBuiltin<monotonic_now>},
      {"getTicksFrequency", kBuiltin<ticks_per_second>},
      {"getTimeConversionFactor", kBuiltin<ticks_per_nanosecond>},
      {"getConfiguration", kBuiltin<get_configuration>},
      {"setConfiguration", kBuiltin<configure>},
      {"getAllEventClasses", kBuiltin<all_event_classes>},
      {"getUnloadedEventClassCount", kBuiltin<unloaded_event_class_count>},
      {"getThreadId", kBuiltin<thread_id>},
      {"exclude", kBuiltin<exclude>},
      {"include", kBuiltin<include>},
      {"subscribeLogLevel", kBuiltin<subscribe_log>},
      {"log", kBuiltin<log>},
      {"abort", kBuiltin<warn>},
      {"getPid", kBuiltin<process_id>},
      {"getDumpPath", kBuiltin<dump_path>},
      {"isContainerized", kBuiltin<is_containerized>},
      {"hostTotalMemory", kBuiltin<host_memory>},
      {"hostTotalSwapMemory", kBuiltin<host_swap>},
  };
  for (const auto& [name, body] : natives) vm::register_builtin(kJvm, name, "", body);
  vm::register_builtin(kJvm, "flush", "()V", kBuiltin<flush>);
  vm::register_builtin(kJvm, "getTypeId", "(Ljava/lang/String;)J", kBuiltin<id_of_named_type>);
  vm::register_builtin(kJvm, "getTypeId", "(Ljava/lang/Class;)J", kBuiltin<id_of_class>);
  vm::register_builtin(kJvm, "isExcluded", "(Ljava/lang/Thread;)Z", kBuiltin<is_thread_excluded>);

  for (const std::string_view name : {"isAvailable", "isProduct", "createJFR", "destroyJFR", "isInstrumented"}) {
    vm::register_builtin(kJvm, name, "", kBuiltin<yes>);
  }
  // The settings of the VM's events arrive as text, their periods are the writer's to keep, and the options are those
  // of the command line. No class is retransformed.
  for (const std::string_view name : {"setEnabled",
                                      "setThreshold",
                                      "setStackTraceEnabled",
                                      "setThrottle",
                                      "setMiscellaneous",
                                      "setMethodSamplingPeriod",
                                      "setCPURate",
                                      "setCPUPeriod",
                                      "emitEvent",
                                      "setFileNotification",
                                      "setMemorySize",
                                      "setThreadBufferSize",
                                      "setGlobalBufferCount",
                                      "setGlobalBufferSize",
                                      "setStackDepth",
                                      "setDumpPath",
                                      "getAllowedToDoEventRetransforms",
                                      "retransformClasses",
                                      "isExcluded",
                                      "registerStackFilter",
                                      "unregisterStackFilter",
                                      "logEvent",
                                      "uncaughtException"}) {
    vm::register_builtin(kJvm, name, "", ignore);
  }
}

}  // namespace godwit::jfr

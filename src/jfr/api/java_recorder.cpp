#include "jfr/api/java_recorder.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "base/text/format.h"
#include "jfr/api/event_classes.h"
#include "jfr/api/java_values.h"
#include "jfr/api/natives.h"
#include "jfr/api/schema_image.h"
#include "jfr/api/twins.h"
#include "jfr/api/views.h"
#include "jfr/control/controller.h"
#include "vm/classes/loader.h"
#include "vm/code/builtins.h"
#include "vm/events.h"
#include "vm/objects/allocation.h"
#include "vm/objects/backtrace.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/monitors/monitors.h"

namespace godwit::jfr {
namespace {

using vm::Handle;
using vm::KnownField;
using vm::KnownMethod;
using vm::Object;

constexpr std::string_view kMetadata = "jdk/jfr/internal/MetadataRepository";
constexpr std::string_view kRecorder = "jdk/jfr/internal/PlatformRecorder";
constexpr std::string_view kRepository = "jdk/jfr/internal/Repository";
constexpr std::string_view kJdkEvents = "jdk/jfr/internal/JDKEvents";

constinit KnownMethod get_metadata{kMetadata, "getInstance", "()Ljdk/jfr/internal/MetadataRepository;"};
constinit KnownMethod register_class{kMetadata, "register", "(Ljava/lang/Class;)Ljdk/jfr/EventType;"};
constinit KnownMethod get_flight_recorder{"jdk/jfr/FlightRecorder", "getFlightRecorder", "()Ljdk/jfr/FlightRecorder;"};

/// Whether Java has its list of types, which it can have without a recorder.
std::atomic<bool> has_metadata = false;
std::atomic<bool> is_awake = false;

// What the VM wants of Java's periodic thread.
Semaphore nap;
std::atomic<bool> has_new_types = false;
std::atomic<bool> must_update_twins = false;

bool has_native_recordings() {
  bool answer = false;
  if (Controller* controller = Controller::existing())
    controller->perform([&] { answer = !controller->recordings().empty(); });
  return answer;
}

void wake_if_recording() {
  if (!is_awake && has_native_recordings()) get_flight_recorder.call();
}

// Event classes.

void register_unless_declined(Handle mirror) {
  static constinit vm::KnownClass registered{"jdk/jfr/Registered"};
  static constinit KnownMethod get_annotation{"java/lang/Class", "getAnnotation",
                                              "(Ljava/lang/Class;)Ljava/lang/annotation/Annotation;"};
  static constinit KnownMethod value{"jdk/jfr/Registered", "value", "()Z"};
  const auto annotation = get_annotation.call<Handle>(mirror, Handle(registered.get().mirror()));
  if (annotation && !value.call<bool>(annotation)) return;
  register_class.call(get_metadata.call<Handle>(), mirror);
  has_new_types = true;
  nap.post();
}

void register_deferred_classes() {
  for (const Handle mirror : take_deferred_classes()) {
    try {
      register_unless_declined(mirror);
    } catch (const vm::JavaException&) {
      print_error_line(format("Godwit: warning: the event {} will not be recorded: {}",
                              vm::Class::from_mirror(mirror.get()).java_name(),
                              vm::describe_throwable(vm::take_thrown().get())));
    }
  }
}

void on_initializing(const vm::ClassInitializing& event) {
  if (event.type->loader->is_boot() || !is_concrete_event_class(*event.type)) return;
  const vm::HandleScope scope;
  // Not through the list if that can be helped: another thread that took it from there would wait for this one.
  if (has_metadata) {
    register_unless_declined(Handle(event.type->mirror()));
  } else {
    defer_registration(*event.type);
    if (has_metadata) register_deferred_classes();
  }
  wake_if_recording();
}

/// In place of JDKEvents.initialize: of the class library's events, those that the schema lacks.
void register_library_classes() {
  // JMX calls it too, before or after the recorder does.
  static constinit KnownField<bool> is_done{kJdkEvents, "initializationTriggered"};
  const vm::MonitorScope monitor(Handle(vm::KnownClass(kJdkEvents).get().mirror()));
  if (is_done.get(nullptr)) return;
  const auto register_one = [](std::string_view name) {
    const Handle mirror(vm::KnownClass(name).get().mirror());
    register_class.call(get_metadata.call<Handle>(), mirror);
    return mirror;
  };
  for (const std::string_view name :
       {"Deserialization", "ProcessStart", "SecurityPropertyModification", "SecurityProviderService", "TLSHandshake",
        "VirtualThreadSubmitFailed", "X509Certificate", "X509Validation"}) {
    register_one(format("jdk/internal/event/{}Event", name));
  }
  for (const auto& [name, hook] : {std::pair{"DirectBufferStatistics", "emitDirectBufferStatistics"},
                                   std::pair{"InitialSecurityProperty", "emitInitialSecurityProperties"}}) {
    const Handle mirror = register_one(format("jdk/jfr/events/{}Event", name));
    KnownMethod("jdk/jfr/internal/periodic/PeriodicEvents", "addJavaEvent", "(Ljava/lang/Class;Ljava/lang/Runnable;)V")
        .call(mirror, Handle(KnownField<Object*>(kJdkEvents, hook).get(nullptr)));
  }
  is_done.set(nullptr, true);
}

// The methods of jdk.jfr that are replaced or wrapped.

Object* create_types() {
  constexpr std::string_view kLoader = "jdk/jfr/internal/MetadataLoader";
  const std::string image = schema_image();
  const Handle bytes(vm::allocate_array(vm::Type::kByte, static_cast<std::int32_t>(image.size())));
  std::ranges::copy(image, bytes.array()->elements<char>().begin());
  const Handle stream = KnownMethod("java/io/ByteArrayInputStream", "<init>", "([B)V").construct(bytes);
  const Handle data = KnownMethod("java/io/DataInputStream", "<init>", "(Ljava/io/InputStream;)V").construct(stream);
  const Handle loader = KnownMethod(kLoader, "<init>", "(Ljava/io/DataInputStream;)V").construct(data);
  return KnownMethod(kLoader, "buildTypes", "()Ljava/util/List;").call<Object*>(loader);
}

Word get_metadata_instance(WrappedCall& call) {
  const Handle instance(pointer_to<Object>(call.proceed()));
  if (instance && !has_metadata.exchange(true)) register_deferred_classes();
  return vm::to_word(instance);
}

Word note_new_settings(WrappedCall& call) {
  call.proceed();
  update_settings(call.object(0));
  return 0;
}

Word set_settings(WrappedCall& call) {
  static constinit KnownMethod keys_of{"java/util/Map", "keySet", "()Ljava/util/Set;"};
  static constinit KnownMethod values_of{"java/util/Map", "values", "()Ljava/util/Collection;"};
  std::vector<Choices> all;
  for (const Handle map : elements_of_collection(call.object(1))) {
    const std::vector<Handle> keys = elements_of_collection(keys_of.call<Handle>(map));
    const std::vector<Handle> values = elements_of_collection(values_of.call<Handle>(map));
    Choices& choices = all.emplace_back();
    for (std::size_t index = 0; index < std::min(keys.size(), values.size()); ++index) {
      choices.emplace(native_text(keys[index].get()), native_text(values[index].get()));
    }
  }
  Controller::get().perform([&] { Controller::get().set_java_choices(std::move(all)); });
  call.proceed();
  nap.post();
  return 0;
}

Word end_chunk(WrappedCall& call) {
  call.proceed();
  Controller::get().perform([] { Controller::get().commit_chunk_end_events(); });
  return 0;
}

Word ensure_repository(WrappedCall& call) {
  if (!recorder_options.repository.empty() && !is_awake) {
    KnownMethod(kRepository, "setBasePath", "(Ljava/nio/file/Path;)V")
        .call(call.object(0), make_path(recorder_options.repository));
  }
  if (recorder_options.preserve_repository)
    KnownMethod("jdk/jfr/internal/Options", "setPreserveRepository", "(Z)V").call(true);
  return call.proceed();
}

Word wake(WrappedCall& call) {
  is_awake = true;
  update_twins();
  return call.proceed();
}

/// There is no repository until Java is awake.
Word open_repository(WrappedCall& call) {
  wake_if_recording();
  return call.proceed();
}

/// Between two rounds of the periodic thread, which holds no lock then.
void take_nap(Object* /*recorder*/, std::int64_t millis) {
  {
    const vm::BlockedScope blocked;
    nap.wait_until(monotonic_now() + std::clamp<std::int64_t>(millis, 10, 1000) * kNanosPerMilli);
  }
  if (!is_awake) return;
  if (must_update_twins.exchange(false)) update_twins();
  if (has_new_types.exchange(false)) flush_java();
}

/// The constructor has just made the file.
Word make_destination_private(WrappedCall& call) {
  call.proceed();
  const std::string path = to_text(call.object(1));
  if (std::error_code error; std::filesystem::is_regular_file(path, error)) chmod(path.c_str(), S_IRUSR | S_IWUSR);
  return 0;
}

/// After Runtime.halt no hook of Java's will.
void on_exit_requested(const vm::ExitRequested& /*event*/) {
  const Controller* controller = Controller::existing();
  if (controller == nullptr || !(is_awake || controller->has_had_reports()) || !has_native_recordings()) return;
  const vm::HandleScope scope;
  try {
    flush_java();
  } catch (const vm::JavaException&) {
    vm::take_thrown();  // Out of memory or of stack, which must not keep the program from ending.
  }
  print_reports();
}

}  // namespace

bool is_java_awake() { return is_awake; }

void show_recordings_to_java() {
  if (is_awake) {
    update_twins();
  } else if (has_metadata || has_deferred_classes()) {
    get_flight_recorder.call();
  }
}

void flush_java() {
  if (is_awake) KnownMethod(kMetadata, "flush", "()V").call(get_metadata.call<Handle>());
}

std::string run_java_command(std::string_view command, std::string_view arguments) {
  static constinit KnownMethod execute{"jdk/jfr/internal/dcmd/AbstractDCmd", "execute",
                                       "(Ljava/lang/String;Ljava/lang/String;C)[Ljava/lang/String;"};
  try {
    const std::string class_name = format("jdk/jfr/internal/dcmd/DCmd{}", command);
    const Handle runner = KnownMethod(class_name, "<init>", "()V").construct();
    const auto lines = execute.call<Handle>(runner, string_of("attach"), string_of(arguments), u' ');
    std::string text;
    for (const Handle line : elements_of_array(lines)) text += native_text(line.get()) + "\n";
    return text;
  } catch (const vm::JavaException&) {
    refuse(take_thrown_message());
  }
}

void register_java_api() {
  register_natives();
  vm::register_builtin("jdk/jfr/internal/MetadataLoader", "createTypes", "", vm::kBuiltin<create_types>);
  vm::register_builtin(kJdkEvents, "initialize", "", vm::kBuiltin<register_library_classes>);
  vm::register_builtin(kRecorder, "takeNap", "", vm::kBuiltin<take_nap>);
  // Java would trace methods by rewriting their classes. The VM reads the filters from the settings.
  vm::register_builtin("jdk/jfr/internal/settings/MethodSetting", "apply", "", ignore);

  vm::register_builtin(kMetadata, "getInstance", "", wrapped<get_metadata_instance>);
  vm::register_builtin(kMetadata, "setSettings", "", wrapped<set_settings>);
  vm::register_builtin(kRepository, "ensureRepository", "", wrapped<ensure_repository>);
  vm::register_builtin(kRecorder, "notifyRecorderInitialized", "", wrapped<wake>);
  vm::register_builtin("jdk/jfr/internal/PlatformRecording", "stop", "", wrapped<stop_recording>);
  vm::register_builtin("jdk/jfr/internal/periodic/PeriodicEvents", "doChunkEnd", "", wrapped<end_chunk>);
  vm::register_builtin("jdk/jfr/internal/WriteablePath", "<init>", "", wrapped<make_destination_private>);
  vm::register_builtin("jdk/jfr/consumer/EventStream", "openRepository", "()Ljdk/jfr/consumer/EventStream;",
                       wrapped<open_repository>);
  for (const std::string_view setter : {"updateCommittable", "setThreshold", "setStackTraceEnabled"}) {
    vm::register_builtin("jdk/jfr/internal/PlatformEventType", setter, "", wrapped<note_new_settings>);
  }

  Channel<vm::ClassParsed>::subscribe(add_event_members);
  Channel<vm::ClassInitializing>::subscribe(on_initializing);
  Channel<vm::ExitRequested>::subscribe(on_exit_requested);
  Channel<JavaIsWanted>::subscribe([](const JavaIsWanted& /*event*/) {
    must_update_twins = true;
    nap.post();
  });
}

}  // namespace godwit::jfr

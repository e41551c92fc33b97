// The subclasses of jdk.jfr.Event.
//
// At its loading, each gets its own `begin`, `end`, `commit`, `isEnabled` and `shouldCommit`, which do nothing. So
// until a recording first turns the event on, the compiler removes all trace of it. Then they get the bodies of
// event_bodies.h.
#pragma once

#include <vector>

#include "jfr/events/schema.h"
#include "vm/objects/known.h"

namespace godwit::vm {
struct ClassParsed;
}

namespace godwit::jfr {

// The fields that the VM adds to every event. The first two are in the ticks of events/ticks.h.
inline constinit vm::KnownField<std::int64_t> event_start{"jdk/internal/event/Event", "startTime"};
inline constinit vm::KnownField<std::int64_t> event_duration{"jdk/internal/event/Event", "duration"};
/// What the throttle has said of it, so that `shouldCommit` and `commit` agree. 0 if it has not been asked.
inline constinit vm::KnownField<std::int32_t> event_verdict{"jdk/internal/event/Event", "throttleVerdict"};

/// One that Java has registered.
struct EventClass {
  enum class Mode : std::int32_t { kOff, kOn, kWithStack };

  /// A C++ function that generated code calls as it would a static native method.
  struct Helper : vm::Method {
    EventClass* owner = nullptr;
    vm::MethodInfo own_info{};
    std::vector<vm::Type> argument_types;
  };

  // Read by generated code.
  std::atomic<Mode> mode = Mode::kOff;
  std::atomic<std::int64_t> threshold = 0;

  vm::Class* type = nullptr;
  TypeId id = 0;
  gc::Slot* configuration = nullptr;
  std::atomic<bool> has_bodies = false;

  bool has_duration = false;
  bool has_stack = false;
  bool is_throttled = false;
  bool holds_secrets = false;
  bool needs_copies = false;  // Of secrets, or of threads.
  std::vector<vm::Field*> fields;
  /// What each holds, in the same order.
  std::vector<Encoding> encodings;
  /// Its @SettingDefinition methods, in the order of the configuration's settings.
  std::vector<vm::Method*> filters;

  /// (start, duration, each field's value), or with too many fields for a call, (start, duration, event).
  Helper write{};
  /// (event) returns whether the filters and the throttle let it through.
  Helper admit{};

  bool passes_fields() const { return fields.size() <= 200; }
  bool is_filtered() const { return is_throttled || !filters.empty(); }
};

/// A listener, which gives event classes their fields and methods.
void add_event_members(const vm::ClassParsed& parsed);
bool is_concrete_event_class(const vm::Class& type);

/// For any class that jdk.jfr makes a type of. No safepoint.
TypeId type_id_of(const vm::Class& type);

// Of a jdk.jfr.internal.event.EventConfiguration.
void set_configuration(vm::Class& type, vm::Handle configuration);
vm::Object* configuration_of(const vm::Class& type);

/// Copies the settings of a jdk.jfr.internal.PlatformEventType to where its class's methods read them.
void update_settings(vm::Handle event_type);

/// The mirrors of those that have a configuration.
std::vector<vm::Handle> configured_event_classes();
std::int64_t unloaded_event_class_count();

/// Notes a class that is to be registered once Java is awake, and gives those that have not been unloaded meanwhile.
void defer_registration(vm::Class& type);
std::vector<vm::Handle> take_deferred_classes();
bool has_deferred_classes();

}  // namespace godwit::jfr

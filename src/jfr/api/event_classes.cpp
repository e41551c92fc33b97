#include "jfr/api/event_classes.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/mutex.h"
#include "base/text/format.h"
#include "jfr/api/event_bodies.h"
#include "jfr/api/java_recorder.h"
#include "jfr/api/java_values.h"
#include "jfr/control/controller.h"
#include "vm/classes/loader.h"
#include "vm/objects/strings.h"

namespace godwit::jfr {
namespace {

using vm::Handle;
using vm::KnownField;
using vm::Object;

constexpr std::string_view kConfiguration = "jdk/jfr/internal/event/EventConfiguration";
constexpr std::string_view kEventType = "jdk/jfr/internal/PlatformEventType";

constinit KnownField<Object*> configuration_type{kConfiguration, "platformEventType"};
constinit KnownField<Object*> configuration_settings{kConfiguration, "settings"};
constinit KnownField<TypeId> type_id{"jdk/jfr/internal/Type", "id"};
constinit KnownField<Object*> type_name{"jdk/jfr/internal/Type", "name"};
constinit KnownField<Object*> type_fields{"jdk/jfr/internal/Type", "fields"};
constinit KnownField<bool> type_is_on{kEventType, "committable"};
constinit KnownField<bool> type_wants_stack{kEventType, "stackTraceEnabled"};
constinit KnownField<bool> type_is_throttled{kEventType, "hasThrottle"};
constinit KnownField<Nanos> type_threshold{kEventType, "thresholdTicks"};
constinit KnownField<Object*> value_java_name{"jdk/jfr/ValueDescriptor", "javaFieldName"};

/// A class here may have died, but is not freed while the lock is held.
struct Registry {
  Mutex lock{LockRank::kLeaf};
  TypeId last_id GW_GUARDED_BY(lock) = kFirstJavaId - 1;
  std::map<const vm::Class*, TypeId> ids GW_GUARDED_BY(lock);
  std::map<TypeId, std::unique_ptr<EventClass>> events GW_GUARDED_BY(lock);
  std::set<vm::Class*> deferred GW_GUARDED_BY(lock);
  std::atomic<std::int64_t> unloaded = 0;

  EventClass* find(TypeId id) GW_REQUIRES(lock) {
    const auto found = events.find(id);
    return found == events.end() ? nullptr : found->second.get();
  }
};

Registry registry;

/// Null if the class has died.
Handle mirror_if_alive(const vm::Class& type) {
  return Handle(type.is_mortal() ? type.mirror_slot->load_weak(gc::Strength::kPhantom) : type.mirror());
}

Encoding encoding_of(const vm::Field& field) {
  switch (field.type) {
    case vm::Type::kByte: return Encoding::kByte;
    case vm::Type::kLong: return Encoding::kLong;
    case vm::Type::kFloat: return Encoding::kFloat;
    case vm::Type::kDouble: return Encoding::kDouble;
    case vm::Type::kShort: return Encoding::kShort;
    case vm::Type::kRef:
      if (field.info->descriptor == "Ljava/lang/String;") return Encoding::kString;
      return field.info->descriptor == "Ljava/lang/Class;" ? Encoding::kClass : Encoding::kThread;
    default: return Encoding::kInt;
  }
}

vm::Field& find_field(const vm::Class* type, std::string_view name) {
  for (; type != nullptr; type = type->super) {
    if (vm::Field* field = type->declared_field(name)) return *field;
  }
  fatal(format("an event class lacks its field '{}'", name));
}

/// Follows the fields that Java has described to readers, so that the two cannot disagree.
Layout read_fields(EventClass& event, Handle event_type) {
  constexpr std::pair<std::string_view, Encoding> kImplicit[] = {{"startTime", Encoding::kRawInstant},
                                                                 {"duration", Encoding::kRawDuration},
                                                                 {"eventThread", Encoding::kEventThread},
                                                                 {"stackTrace", Encoding::kStackTrace}};
  Layout layout{.name = vm::utf8_of(type_name.get(event_type.get())), .steps = {}};
  const auto* implicit = std::begin(kImplicit);
  for (const Handle value : elements_of_collection(Handle(type_fields.get(event_type.get())))) {
    const std::string name = vm::utf8_of(value_java_name.get(value.get()));
    implicit = std::find_if(implicit, std::end(kImplicit), [&](const auto& each) { return each.first == name; });
    if (implicit != std::end(kImplicit)) {
      event.has_duration |= implicit->second == Encoding::kRawDuration;
      event.has_stack |= implicit->second == Encoding::kStackTrace;
      layout.steps.push_back({implicit++->second});
    } else {
      event.fields.push_back(&find_field(event.type, name));
      layout.steps.push_back({event.encodings.emplace_back(encoding_of(*event.fields.back()))});
    }
  }
  event.holds_secrets = layout.name == "jdk.ProcessStart";
  event.needs_copies = event.holds_secrets || std::ranges::contains(event.encodings, Encoding::kThread);
  return layout;
}

bool is_setting_definition(const vm::Method& method) {
  return vm::has_annotation(*method.info->reflection, method.holder->file->pool, "Ljdk/jfr/SettingDefinition;");
}

/// Java made the settings in the order in which it met their methods.
void find_filters(EventClass& event, Object* configuration) {
  const std::span<gc::Slot> settings =
      static_cast<vm::Array*>(configuration_settings.get(configuration))->elements<gc::Slot>();
  for (vm::Class* type = event.type; type != nullptr; type = type->super) {
    for (vm::Method& method : type->methods) {
      if (event.filters.size() == settings.size()) return;
      const std::string descriptor = format("(L{};)Z", vm::Class::of(settings[event.filters.size()].load()).name);
      if (method.descriptor() == descriptor && is_setting_definition(method)) event.filters.push_back(&method);
    }
  }
}

}  // namespace

TypeId type_id_of(const vm::Class& type) {
  if (type.loader->is_boot()) {
    const std::optional<TypeIndex> known = find_type(type.java_name());
    if (known && !kSchema[*known].is_event()) return id_of(*known);
  }
  const Locked locked(registry.lock);
  const auto [entry, is_new] = registry.ids.try_emplace(&type, registry.last_id + 1);
  if (is_new) ++registry.last_id;
  return entry->second;
}

void set_configuration(vm::Class& type, Handle configuration) {
  const Handle event_type(configuration_type.get(configuration.get()));
  auto event = std::make_unique<EventClass>();
  event->type = &type;
  event->id = type_id_of(type);
  event->configuration = type.add_root(configuration.get());
  event->is_throttled = type_is_throttled.get(event_type.get());
  Layout layout = read_fields(*event, event_type);
  find_filters(*event, configuration.get());
  Controller::get().writer().with_chunk([&](ChunkWriter& chunk) { chunk.define(event->id, std::move(layout)); });
  const Locked locked(registry.lock);
  registry.events.try_emplace(event->id, std::move(event));
}

Object* configuration_of(const vm::Class& type) {
  const TypeId id = type_id_of(type);
  const Locked locked(registry.lock);
  const EventClass* event = registry.find(id);
  return event == nullptr ? nullptr : event->configuration->load();
}

void update_settings(Handle event_type) {
  const TypeId id = type_id.get(event_type.get());
  if (id < kFirstJavaId) return;
  EventClass* event = nullptr;
  {
    const Locked locked(registry.lock);
    event = registry.find(id);
    if (event == nullptr || !mirror_if_alive(*event->type)) return;
  }
  std::int64_t threshold = type_threshold.get(event_type.get());
  if (threshold != 0) {
    Controller::get().writer().with_chunk([&](ChunkWriter& chunk) {
      chunk.tick_scale().steer();
      threshold = chunk.tick_scale().ticks_in(threshold);
    });
  }
  event->threshold = threshold;
  const bool is_on = type_is_on.get(event_type.get());
  const bool wants_stack = event->has_stack && type_wants_stack.get(event_type.get());
  event->mode = !is_on ? EventClass::Mode::kOff : wants_stack ? EventClass::Mode::kWithStack : EventClass::Mode::kOn;
  if (is_on && !event->has_bodies.exchange(true)) install_bodies(*event);
}

std::vector<Handle> configured_event_classes() {
  std::vector<Handle> mirrors;
  const Locked locked(registry.lock);
  for (const auto& [id, event] : registry.events) {
    if (const Handle mirror = mirror_if_alive(*event->type)) mirrors.push_back(mirror);
  }
  return mirrors;
}

std::int64_t unloaded_event_class_count() { return registry.unloaded; }

void defer_registration(vm::Class& type) {
  const Locked locked(registry.lock);
  registry.deferred.insert(&type);
}

std::vector<Handle> take_deferred_classes() {
  std::vector<Handle> mirrors;
  const Locked locked(registry.lock);
  for (const vm::Class* type : std::exchange(registry.deferred, {})) {
    if (const Handle mirror = mirror_if_alive(*type)) mirrors.push_back(mirror);
  }
  return mirrors;
}

bool has_deferred_classes() {
  const Locked locked(registry.lock);
  return !registry.deferred.empty();
}

void forget_event_classes(std::span<vm::Class* const> dead) {
  std::vector<TypeId> ids;
  {
    const Locked locked(registry.lock);
    for (vm::Class* type : dead) {
      registry.deferred.erase(type);
      const auto entry = registry.ids.extract(type);
      if (!entry.empty() && registry.events.erase(entry.mapped()) != 0) ids.push_back(entry.mapped());
    }
  }
  registry.unloaded += static_cast<std::int64_t>(ids.size());
  for (const TypeId id : ids) Controller::get().writer().with_chunk([&](ChunkWriter& chunk) { chunk.forget(id); });
}

}  // namespace godwit::jfr

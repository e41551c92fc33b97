// The beans of memory pools and collectors, and their notifications.
//
// The class library keeps the one instance of each bean, and a bean is known here by its name. Notifications come from
// a thread that starts with the first listener or threshold, and thresholds are checked after each collection.
#include <algorithm>
#include <deque>

#include "base/mutex.h"
#include "classlib/jni/entry.h"
#include "classlib/management/beans.h"
#include "classlib/management/memory_usage.h"
#include "classlib/reflection/objects.h"
#include "classlib/service/about_vm.h"
#include "classlib/system/registration.h"
#include "vm/classes/loader.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/safepoint.h"

namespace godwit::classlib {
namespace {

using vm::Handle;
using vm::kBuiltin;
using vm::KnownField;
using vm::KnownMethod;
using vm::Object;

constexpr std::string_view kMemory = "sun/management/MemoryImpl";
constexpr std::string_view kPool = "sun/management/MemoryPoolImpl";
constexpr std::string_view kManager = "sun/management/MemoryManagerImpl";
constexpr std::string_view kCollector = "sun/management/GarbageCollectorImpl";
constexpr std::string_view kFullCollector = "com/sun/management/internal/GarbageCollectorExtImpl";
constexpr std::string_view kInfoBuilder = "com/sun/management/internal/GcInfoBuilder";

constexpr std::array<std::string_view, kPools.size()> kPoolNames{"Godwit Heap", "Metaspace", "CodeCache"};
constexpr std::array kManagerNames{kCollectorNames[0], kCollectorNames[1], std::string_view("Metaspace Manager"),
                                   std::string_view("CodeCacheManager")};
constexpr std::array kPoolOfManager{Pool::kHeap, Pool::kHeap, Pool::kMetadata, Pool::kCode};

constinit vm::KnownClass pool_interface{"java/lang/management/MemoryPoolMXBean"};
constinit vm::KnownClass manager_interface{"java/lang/management/MemoryManagerMXBean"};
constinit vm::KnownClass usage_class{"java/lang/management/MemoryUsage"};
constinit KnownMethod new_usage{"java/lang/management/MemoryUsage", "<init>", "(JJJJ)V"};
constinit KnownMethod all_pools{kMemory, "getMemoryPools", "()[Ljava/lang/management/MemoryPoolMXBean;"};
constinit KnownMethod all_managers{kMemory, "getMemoryManagers", "()[Ljava/lang/management/MemoryManagerMXBean;"};
constinit KnownField<Object*> pool_name{kPool, "name"};
constinit KnownField<Object*> manager_name{kManager, "name"};

Object* element_of(KnownMethod& list, std::size_t index) {
  return list.call<vm::Array*>()->elements<gc::Slot>()[index].load();
}

std::size_t index_of(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) - names.begin();
}

Pool pool_of(Object* bean) { return kPools.at(index_of(kPoolNames, vm::utf8_of(pool_name.get(bean)))); }
std::string name_of_manager(Object* bean) { return vm::utf8_of(manager_name.get(bean)); }
bool has_jdk_management() { return vm::Loader::boot().try_load(kFullCollector) != nullptr; }

// Pools and managers.

Object* make_pools() {
  return map_to_array(pool_interface, kPools, [](Pool pool) {
    const std::int64_t threshold = pool == Pool::kHeap ? 0 : -1;  // -1 says that it has none.
    return KnownMethod(kPool, "<init>", "(Ljava/lang/String;ZJJ)V")
        .construct(make_text(kPoolNames[static_cast<std::size_t>(pool)]), pool == Pool::kHeap, threshold, threshold)
        .get();
  });
}

Object* make_managers() {
  const std::string_view collector = has_jdk_management() ? kFullCollector : kCollector;
  return make_array(manager_interface.get(), kManagerNames.size(), [&](std::size_t index) {
    KnownMethod constructor(kPoolOfManager[index] == Pool::kHeap ? collector : kManager, "<init>",
                            "(Ljava/lang/String;)V");
    return constructor.construct(make_text(kManagerNames[index])).get();
  });
}

Object* pools_of_manager(Object* manager) {
  const std::array pools{kPoolOfManager.at(index_of(kManagerNames, name_of_manager(manager)))};
  return map_to_array(pool_interface, pools,
                      [](Pool pool) { return element_of(all_pools, static_cast<std::size_t>(pool)); });
}

Object* managers_of_pool(Object* pool) {
  const auto range = std::ranges::equal_range(kPoolOfManager, pool_of(pool));
  return make_array(manager_interface.get(), range.size(), [&](std::size_t index) {
    return element_of(all_managers, range.begin() - kPoolOfManager.begin() + index);
  });
}

// Usage.

Object* make_usage(const Usage& usage) {
  return new_usage.construct(usage.initial, usage.used, usage.committed, usage.max).get();
}

Object* total_usage(Object* /*bean*/, bool of_heap) {
  if (of_heap) return make_usage(usage_of(Pool::kHeap));
  const std::int64_t used = usage_of(Pool::kMetadata).used + usage_of(Pool::kCode).used;
  return make_usage({.used = used, .committed = used});
}

Object* pool_usage(Object* pool) { return make_usage(usage_of(pool_of(pool))); }
Object* pool_peak(Object* pool) { return make_usage(peak_usage_of(pool_of(pool))); }
void reset_pool_peak(Object* pool) { reset_peak_usage(pool_of(pool)); }

Object* usage_after_collection(Object* pool) {
  if (pool_of(pool) != Pool::kHeap) return nullptr;
  return make_usage(heap_usage(last_collection({}).value_or(Collection{}).cycle.after));
}

// Collections.

Collection last_of(Object* collector) { return last_collection(name_of_manager(collector)).value_or(Collection{}); }
std::int64_t collection_count(Object* collector) { return last_of(collector).number; }
std::int64_t collection_millis(Object* collector) { return last_of(collector).total_time / kNanosPerMilli; }

/// The other pools are not measured by a collection, and appear as they are now.
Object* make_info(Handle builder, const Collection& collection) {
  const auto usages = [](gc::HeapUsage heap) {
    return Handle(map_to_array(usage_class, kPools, [&](Pool pool) {
      return make_usage(pool == Pool::kHeap ? heap_usage(heap) : usage_of(pool));
    }));
  };
  const auto millis = [](Nanos time) { return (time - start_time()) / kNanosPerMilli; };
  static constinit KnownMethod new_info{
      "com/sun/management/GcInfo", "<init>",
      "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
      "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V"};
  const gc::CycleEnded& cycle = collection.cycle;
  const Handle no_attributes(make_array(vm::known::object_class.get(), 0, [](std::size_t) { return nullptr; }));
  return new_info
      .construct(builder, collection.number, millis(cycle.start), millis(cycle.end), usages(cycle.before),
                 usages(cycle.after), no_attributes)
      .get();
}

Object* last_info(Handle builder, Object* collector) {
  const Collection last = last_of(collector);
  return last.number == 0 ? nullptr : make_info(builder, last);
}

// Notifications.

std::atomic<bool> is_notifying = false;
constinit Mutex queue_lock{LockRank::kLeaf};
constinit Condition queue_changed;
std::deque<Collection> queue GW_GUARDED_BY(queue_lock);

void note_collection(const gc::CycleEnded& cycle) {
  constexpr std::size_t kLongestQueue = 4096;  // Listeners that fall this far behind lose the oldest.
  const Collection collection = count_collection(cycle);
  if (!is_notifying) return;
  const Locked locked(queue_lock);
  if (queue.size() == kLongestQueue) queue.pop_front();
  queue.push_back(collection);
  queue_changed.notify_one();
}

Collection next_collection() {
  const vm::BlockedScope blocked;
  const Locked locked(queue_lock);
  while (queue.empty()) queue_changed.wait(queue_lock);
  const Collection next = queue.front();
  queue.pop_front();
  return next;
}

/// A usage threshold is reported when it is crossed, and a collection threshold each time that it is exceeded.
void check_threshold(std::string_view threshold_field, std::string_view sensor_field, gc::HeapUsage usage,
                     bool repeats) {
  constexpr std::string_view kSensor = "sun/management/Sensor";
  Object* pool = element_of(all_pools, static_cast<std::size_t>(Pool::kHeap));
  const std::int64_t threshold = KnownField<std::int64_t>(kPool, threshold_field).get(pool);
  const Handle sensor(KnownField<Object*>(kPool, sensor_field).get(pool));
  const bool was_on = KnownMethod(kSensor, "isOn", "()Z").call<bool>(sensor);
  if (threshold == 0 || std::cmp_less(usage.used, threshold)) {
    if (was_on) KnownMethod(kSensor, "clear", "()V").call(sensor);
  } else if (repeats || !was_on) {
    KnownMethod(kSensor, "trigger", "(ILjava/lang/management/MemoryUsage;)V")
        .call(sensor, 1, Handle(make_usage(heap_usage(usage))));
  }
}

void announce(const Collection& collection) {
  const gc::CycleEnded& cycle = collection.cycle;
  check_threshold("usageThreshold", "usageSensor", cycle.before, false);
  check_threshold("usageThreshold", "usageSensor", cycle.after, false);
  check_threshold("collectionThreshold", "gcSensor", cycle.after, true);
  if (!has_jdk_management()) return;
  const Handle collector(element_of(all_managers, index_of(kManagerNames, cycle.name)));
  const auto builder = KnownMethod(kFullCollector, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;")
                           .call<Handle>(collector);
  const std::string_view action = cycle.name == kCollectorNames[0] ? "end of minor GC" : "end of major GC";
  KnownMethod(kFullCollector, "createGCNotification",
              "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V")
      .call(collector, (start_wall_time() + cycle.end - start_time()) / kNanosPerMilli, make_text(cycle.name),
            make_text(action), make_text(cycle.cause), Handle(make_info(builder, collection)));
}

void send_notifications() {
  for (;;) {
    const Collection collection = next_collection();
    const vm::HandleScope scope;
    try {
      vm::adopt_service_thread("Notification Thread");
      announce(collection);
    } catch (const vm::JavaException&) {
      vm::take_thrown();  // A listener's failure, or a full heap, costs only this notification.
    }
  }
}

void start_notifying() {
  try {
    if (!is_notifying.exchange(true)) vm::start_internal_thread("Notification Thread", send_notifications);
  } catch (const std::runtime_error& error) {
    is_notifying = false;
    vm::throw_new(vm::errors::kOutOfMemory, error.what());
  }
}

}  // namespace

void register_memory_beans() {
  Channel<gc::CycleEnded>::subscribe(note_collection);
  register_builtins(kMemory, {
                                 {"getMemoryPools0", kBuiltin<make_pools>},
                                 {"getMemoryManagers0", kBuiltin<make_managers>},
                                 {"getMemoryUsage0", kBuiltin<total_usage>},
                             });
  register_builtins(kPool, {
                               {"getUsage0", kBuiltin<pool_usage>},
                               {"getPeakUsage0", kBuiltin<pool_peak>},
                               {"resetPeakUsage0", kBuiltin<reset_pool_peak>},
                               {"getCollectionUsage0", kBuiltin<usage_after_collection>},
                               {"getMemoryManagers0", kBuiltin<managers_of_pool>},
                               {"setUsageThreshold0", kBuiltin<start_notifying>},
                               {"setCollectionThreshold0", kBuiltin<start_notifying>},
                               {"setPoolUsageSensor", do_nothing},
                               {"setPoolCollectionSensor", do_nothing},
                           });
  register_builtins(kManager, {{"getMemoryPools0", kBuiltin<pools_of_manager>}});
  register_builtins(kCollector, {{"getCollectionCount", kBuiltin<collection_count>},
                                 {"getCollectionTime", kBuiltin<collection_millis>}});
  register_builtins(kFullCollector, {{"setNotificationEnabled", kBuiltin<start_notifying>}});
  register_builtins(kInfoBuilder, {{"getNumGcExtAttributes", do_nothing},
                                   {"fillGcAttributeInfo", do_nothing},
                                   {"getLastGcInfo0", kBuiltin<last_info>}});
}

/// RMI collects when this grows too large: the milliseconds since the whole heap was last looked at.
GW_EXPORT jlong JVM_MaxObjectInspectionAge() {
  const std::optional<Collection> major = last_collection(kCollectorNames[1]);
  return (monotonic_now() - (major ? major->cycle.end : start_time())) / kNanosPerMilli;
}

}  // namespace godwit::classlib

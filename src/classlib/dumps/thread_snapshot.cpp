#include "classlib/dumps/thread_snapshot.h"

#include "classlib/dumps/thread_reports.h"
#include "classlib/reflection/objects.h"
#include "classlib/reflection/stack_trace.h"
#include "classlib/system/registration.h"
#include "vm/objects/allocation.h"

namespace godwit::classlib {
namespace {

using vm::Handle;
using vm::JavaStatus;
using vm::KnownField;
using vm::Object;

constexpr std::string_view kSnapshot = "jdk/internal/vm/ThreadSnapshot";
constexpr std::string_view kLock = "jdk/internal/vm/ThreadSnapshot$ThreadLock";

enum class BlockerKind : std::int32_t { kParked, kEntering, kWaiting };

constinit vm::KnownClass snapshot_class{kSnapshot};
constinit KnownField<Object*> snapshot_name{kSnapshot, "name"};
constinit KnownField<JavaStatus> snapshot_status{kSnapshot, "threadStatus"};
constinit KnownField<Object*> snapshot_carrier{kSnapshot, "carrierThread"};
constinit KnownField<Object*> snapshot_trace{kSnapshot, "stackTrace"};
constinit KnownField<Object*> snapshot_locks{kSnapshot, "locks"};
constinit KnownField<BlockerKind> snapshot_blocker_kind{kSnapshot, "blockerTypeOrdinal"};
constinit KnownField<Object*> snapshot_blocker{kSnapshot, "blockerObject"};
constinit vm::KnownClass lock_class{kLock};
constinit KnownField<std::int32_t> lock_depth{kLock, "depth"};
constinit KnownField<Object*> lock_object{kLock, "obj"};
constinit KnownField<Object*> virtual_carrier{"java/lang/VirtualThread", "carrierThread"};
constinit KnownField<std::int32_t> enum_ordinal{"java/lang/Enum", "ordinal"};
constinit vm::KnownMethod thread_state{"java/lang/Thread", "threadState", "()Ljava/lang/Thread$State;"};

/// Only Java knows the state of a virtual thread. It is read just after the stack.
JavaStatus status_in_java(Handle thread) {
  constexpr std::array kByOrdinal{JavaStatus::kNew,     JavaStatus::kRunnable,     JavaStatus::kBlocked,
                                  JavaStatus::kWaiting, JavaStatus::kTimedWaiting, JavaStatus::kTerminated};
  return kByOrdinal.at(enum_ordinal.get(thread_state.call<Object*>(thread)));
}

Object* make_snapshot(const StackReport& report, JavaStatus status) {
  const Handle trace = finished_stack_trace(report.trace);
  const Handle locks(map_to_array(lock_class, report.monitors, [](const HeldMonitor& held) {
    Object* lock = vm::allocate_instance(lock_class.initialized());
    lock_depth.set(lock, held.frame);
    lock_object.set(lock, held.object.get());
    return lock;
  }));
  Object* snapshot = vm::allocate_instance(snapshot_class.get());
  Object* thread = report.thread.get();
  snapshot_name.set(snapshot, vm::known::thread_name.get(thread));
  snapshot_status.set(snapshot, status);
  if (vm::is_virtual_thread(thread)) snapshot_carrier.set(snapshot, virtual_carrier.get(thread));
  snapshot_trace.set(snapshot, trace.get());
  snapshot_locks.set(snapshot, locks.get());
  snapshot_blocker.set(snapshot, report.blocker.get());
  const BlockerKind of_monitor = status == JavaStatus::kBlocked ? BlockerKind::kEntering : BlockerKind::kWaiting;
  snapshot_blocker_kind.set(snapshot, report.is_parked ? BlockerKind::kParked : of_monitor);
  return snapshot;
}

/// Null if the thread is not alive.
Object* create(Handle thread) {
  if (vm::is_virtual_thread(thread.get())) {
    const StackReport report = report_virtual_thread(thread);
    const JavaStatus status = status_in_java(thread);
    return status == JavaStatus::kTerminated ? nullptr : make_snapshot(report, status);
  }
  const std::vector<ThreadReport> reports = report_threads({.ids = {vm::known::thread_id.get(thread.get())}});
  return reports.empty() ? nullptr : make_snapshot(reports.front(), reports.front().status);
}

}  // namespace

void register_thread_snapshots() { register_builtins(kSnapshot, {{"create", vm::kBuiltin<create>}}); }

}  // namespace godwit::classlib

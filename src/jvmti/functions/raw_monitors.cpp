// Monitors for the agents' own use, from any thread and in any phase.
//
// They are owned by system threads. A Java thread that is suspended never becomes an owner, since whoever suspended it
// may need the monitor before resuming it.
#include <list>
#include <mutex>
#include <thread>

#include "classlib/jni/entry.h"
#include "jvmti/call.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/futex.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/parker.h"

namespace godwit::jvmti {
namespace {

/// The caller's, if it is a Java thread in native code that may still enter the VM.
vm::Thread* java_caller() {
  vm::Thread* self = vm::Thread::current_or_null();
  return self != nullptr && self->is_safe() && self->java_thread != nullptr && vm_phase != Phase::kDead ? self
                                                                                                        : nullptr;
}

class RawMonitor : Pinned {
 public:
  ~RawMonitor() { *static_cast<volatile Word*>(&mark_) = 0; }

  static RawMonitor& of(jrawMonitorID id) {
    auto* monitor = reinterpret_cast<RawMonitor*>(id);
    require(monitor != nullptr && monitor->mark_ == kMark, JVMTI_ERROR_INVALID_MONITOR);
    return *monitor;
  }

  bool is_free() const { return owner_ == std::thread::id(); }
  bool is_own() const { return owner_ == std::this_thread::get_id(); }

  void enter() {
    if (!is_own()) acquire();
    ++depth_;
  }

  void exit() {
    require(is_own(), JVMTI_ERROR_NOT_MONITOR_OWNER);
    if (--depth_ == 0) release();
  }

  void wait(jlong millis) {
    require(is_own(), JVMTI_ERROR_NOT_MONITOR_OWNER);
    const Nanos deadline = millis <= 0 ? kNever : vm::deadline_after(millis, kNanosPerMilli);
    vm::Thread* self = java_caller();
    Waiter waiter{self == nullptr ? nullptr : &self->parker};
    waiters_.push_back(&waiter);
    const int depth = std::exchange(depth_, 0);
    release();
    const bool is_interrupted = sleep(waiter, deadline);
    acquire();
    depth_ = depth;
    waiters_.remove(&waiter);
    if (!is_interrupted) return;
    if (waiter.is_notified != 0) notify(false);  // Or it would be lost.
    fail(JVMTI_ERROR_INTERRUPT);
  }

  void notify(bool all) {
    require(is_own(), JVMTI_ERROR_NOT_MONITOR_OWNER);
    for (bool goes_on = true; goes_on && !waiters_.empty(); goes_on = all) {
      Waiter& waiter = *waiters_.front();
      waiters_.pop_front();
      waiter.is_notified = 1;
      waiter.parker != nullptr ? waiter.parker->raise(vm::Parker::Signal::kNudge)
                               : vm::futex_wake_all(waiter.is_notified);
    }
  }

 private:
  static constexpr Word kMark = 0x4D6F6E69746F7221;

  struct Waiter {
    vm::Parker* parker;  // Null outside Java's threads.
    std::atomic<std::uint32_t> is_notified = 0;
  };

  /// Returns whether the thread was interrupted, and no longer is.
  static bool sleep(Waiter& waiter, Nanos deadline) {
    if (waiter.parker == nullptr) {
      while (waiter.is_notified == 0 && vm::futex_wait(waiter.is_notified, 0U, deadline)) {
      }
      return false;
    }
    const classlib::RunningScope running;
    while (waiter.is_notified == 0 && !vm::is_interrupted() &&
           waiter.parker->await(vm::Parker::Signal::kNudge, deadline)) {
    }
    const vm::HandleScope scope;
    return outcome_of([] { vm::throw_if_interrupted(); }) != JVMTI_ERROR_NONE;
  }

  void acquire() {
    const vm::Thread* self = java_caller();
    lock_.lock();
    while (self != nullptr && self->suspended == vm::Suspended::kYes) {
      lock_.unlock();
      {
        const classlib::RunningScope resumed;
      }
      lock_.lock();
    }
    owner_ = std::this_thread::get_id();
  }

  void release() {
    owner_ = std::thread::id();
    lock_.unlock();
  }

  Word mark_ = kMark;
  std::mutex lock_;
  std::atomic<std::thread::id> owner_{};
  // These two are the owner's.
  int depth_ = 0;
  std::list<Waiter*> waiters_;
};

void create(Call&, std::string_view /*name*/, jrawMonitorID& id) {
  id = reinterpret_cast<jrawMonitorID>(new RawMonitor);
}

void destroy(Call&, jrawMonitorID id) {
  RawMonitor& monitor = RawMonitor::of(id);
  while (monitor.is_own()) monitor.exit();
  require(monitor.is_free(), JVMTI_ERROR_NOT_MONITOR_OWNER);
  delete &monitor;
}

void enter(Call&, jrawMonitorID id) { RawMonitor::of(id).enter(); }
void leave(Call&, jrawMonitorID id) { RawMonitor::of(id).exit(); }
void wait(Call&, jrawMonitorID id, jlong millis) { RawMonitor::of(id).wait(millis); }

template <bool kAll>
void notify(Call&, jrawMonitorID id) {
  RawMonitor::of(id).notify(kAll);
}

}  // namespace

void add_raw_monitor_functions(FunctionTable& table) {
  bind<create, When::kAnywhere>(table.CreateRawMonitor);
  bind<destroy, When::kAnywhere>(table.DestroyRawMonitor);
  bind<enter, When::kAnywhere>(table.RawMonitorEnter);
  bind<leave, When::kAnywhere>(table.RawMonitorExit);
  bind<wait, When::kAnywhere>(table.RawMonitorWait);
  bind<notify<false>, When::kAnywhere>(table.RawMonitorNotify);
  bind<notify<true>, When::kAnywhere>(table.RawMonitorNotifyAll);
}

}  // namespace godwit::jvmti

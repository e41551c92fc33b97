#include "vm/threads/java_thread.h"

#include "vm/events.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/parker.h"

namespace godwit::vm {
namespace {

constinit KnownField<Object*> thread_bindings{"java/lang/Thread", "scopedValueBindings"};
constinit KnownField<JavaStatus> holder_status{"java/lang/Thread$FieldHolder", "threadStatus"};

void signal_thread(Object* java_thread, Parker::Signal signal) {
  Parker* parker = java_thread == nullptr ? nullptr : known::thread_parker.get(java_thread);
  if (parker != nullptr) parker->raise(signal);
}

}  // namespace

JavaStatus status_of(Object* java_thread) { return holder_status.get(known::thread_holder.get(java_thread)); }

void set_status(Object* java_thread, JavaStatus status) {
  Object* holder = java_thread == nullptr ? nullptr : known::thread_holder.get(java_thread);
  if (holder != nullptr) holder_status.set(holder, status);
}

StatusScope::StatusScope(JavaStatus status)
    : tally_(status == JavaStatus::kBlocked ? Thread::current().blocked : Thread::current().waited) {
  tally_.begin();
  set_status(Thread::current().carrier_thread, status);
}

StatusScope::~StatusScope() {
  set_status(Thread::current().carrier_thread, JavaStatus::kRunnable);
  tally_.end();
}

bool is_daemon_thread(Object* java_thread) { return known::holder_daemon.get(known::thread_holder.get(java_thread)); }

bool is_virtual_thread(Object* java_thread) {
  return Class::of(java_thread).super->name == "java/lang/BaseVirtualThread";  // It is sealed, and its children final.
}

bool is_interrupted() {
  Object* java_thread = Thread::current().carrier_thread;
  return java_thread != nullptr && known::thread_interrupted.get(java_thread);
}

void throw_if_interrupted(std::string_view message) {
  if (!is_interrupted()) return;
  known::thread_interrupted.in(Thread::current().carrier_thread).store(false);
  throw_new(errors::kInterrupted, message);
}

void interrupt(Object* java_thread) {
  signal_thread(java_thread, Parker::Signal::kNudge);
  unpark(java_thread);
}

void sleep_for(Nanos duration) {
  constexpr std::string_view kMessage = "sleep interrupted";
  throw_if_interrupted(kMessage);
  if (duration <= 0) return;
  const Nanos deadline = deadline_after(duration, 1);
  {
    const StatusScope status(JavaStatus::kSleeping);
    while (Thread::current().parker.await(Parker::Signal::kNudge, deadline) && !is_interrupted()) {
    }
  }
  throw_if_interrupted(kMessage);
}

void park(bool is_absolute, std::int64_t time) {
  Parker& parker = Thread::current().parker;
  if (parker.consume(Parker::Signal::kPermit) || is_interrupted() || time < 0) return;
  Nanos deadline = kNever;
  if (is_absolute) {
    const std::int64_t millis = time - wall_clock_now() / kNanosPerMilli;
    if (millis <= 0) return;
    deadline = deadline_after(millis, kNanosPerMilli);
  } else if (time != 0) {
    deadline = deadline_after(time, 1);
  }
  const StatusScope status(time == 0 ? JavaStatus::kParked : JavaStatus::kTimedParked);
  const Nanos start = start_of<ThreadParked>();
  parker.await(Parker::Signal::kPermit, deadline);
  publish([&] { return ThreadParked{is_absolute, time, start, monotonic_now()}; });
}

void unpark(Object* java_thread) { signal_thread(java_thread, Parker::Signal::kPermit); }

void forget_scoped_values() {
  Thread& self = Thread::current();
  self.scoped_value_cache = nullptr;
  if (self.current_thread != nullptr) thread_bindings.set(self.current_thread, nullptr);
}

}  // namespace godwit::vm

#include "vm/threads/lifecycle.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "base/allocator.h"
#include "base/mutex.h"
#include "base/options.h"
#include "base/text/format.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/events.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/threads/identity.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/monitors/monitors.h"
#include "vm/threads/parker.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/thread_events.h"

namespace godwit::vm {
namespace {

constexpr std::string_view kThread = "java/lang/Thread";
constexpr std::string_view kGroup = "java/lang/ThreadGroup";

constinit KnownMethod new_named_thread{kThread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
constinit KnownMethod new_unnamed_thread{kThread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"};
constinit KnownMethod thread_run{kThread, "run", "()V"};
constinit KnownMethod thread_dispatch_uncaught{kThread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"};
constinit KnownMethod thread_exit{kThread, "exit", "()V"};
constinit KnownField<std::int64_t> holder_stack_size{"java/lang/Thread$FieldHolder", "stackSize"};
constinit KnownMethod new_system_group{kGroup, "<init>", "()V"};
constinit KnownMethod new_group{kGroup, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V"};

gc::Slot* system_group = nullptr;
gc::Slot* main_group = nullptr;

/// A java.lang.Thread that is alive.
struct Life {
  gc::Slot* root;
  Thread* thread = nullptr;  // Null until a started thread has attached.
};

constinit Mutex lives_lock{LockRank::kThreadList};
std::map<std::int64_t, Life> lives GW_GUARDED_BY(lives_lock);  // By Java id.
ThreadCounts counts GW_GUARDED_BY(lives_lock);
/// Those that keep the VM alive.
std::atomic<std::uint32_t> user_threads = 0;

/// Returns the root that holds it from now on.
gc::Slot* begin_life(Object* java_thread, Parker& parker) {
  gc::Slot* root = heap().strong_roots().allocate(java_thread);
  set_status(java_thread, JavaStatus::kRunnable);
  known::thread_parker.set(java_thread, &parker);
  if (!is_daemon_thread(java_thread)) ++user_threads;
  const Locked locked(lives_lock);
  lives.emplace(known::thread_id.get(java_thread), Life{root});
  counts = {counts.started + 1, counts.live + 1, std::max(counts.peak, counts.live + 1)};
  return root;
}

void end_life(gc::Slot* root, JavaStatus last_status) {
  Object* java_thread = root->load();
  {
    const Locked locked(lives_lock);
    lives.erase(known::thread_id.get(java_thread));
    --counts.live;
  }
  set_status(java_thread, last_status);
  known::thread_parker.set(java_thread, nullptr);
  heap().strong_roots().release(root);
  if (!is_daemon_thread(java_thread) && --user_threads <= 1) futex_wake_all(user_threads);
}

/// The current thread takes up the life in `root`.
void take_up_life(gc::Slot* root) {
  Thread& self = Thread::current();
  self.java_thread = root;
  self.current_thread = self.carrier_thread = root->load();
  {
    const Locked locked(lives_lock);
    lives.at(known::thread_id.get(self.carrier_thread)).thread = &self;
  }
  refresh_identity(self.carrier_thread);
  publish([&] { return ThreadStarted{&self}; });
}

void run_last_java_code(Thread& self, Handle java_thread) {
  try {
    const Handle uncaught(std::exchange(self.jni_exception, nullptr));
    if (uncaught) thread_dispatch_uncaught.call(java_thread, uncaught);
  } catch (const JavaException&) {
    print_error_line(format("\nException: {} thrown from the UncaughtExceptionHandler in thread \"{}\"",
                            Class::of(take_thrown().get()).java_name(), to_standard_utf8(self.identity()->name)));
  }
  try {
    thread_exit.call(java_thread);
  } catch (const JavaException&) {
    take_thrown();  // There is nobody left to tell.
  }
}

void end_java_thread(Thread& self) {
  const Handle java_thread(self.carrier_thread);
  run_last_java_code(self, java_thread);
  publish([&] { return ThreadEnding{&self}; });
  while (self.locks.top != self.locks.base) GW_CHECK(monitor_exit(LockStack::object_in(self.locks.top[-1])));
  const MonitorScope joiners(java_thread);
  end_life(std::exchange(self.java_thread, nullptr), JavaStatus::kTerminated);
  monitor_notify(java_thread.get(), true);
}

Thread& attach(Parker& parker) {
  auto* thread = new Thread(parker);
  join_threads(*thread);
  return *thread;
}

void name_system_thread(std::string_view name) {
  constexpr std::size_t kLongestName = 15;
  pthread_setname_np(pthread_self(), std::string(name.substr(0, kLongestName)).c_str());
}

/// Runs a copy of `body` in a new, detached system thread. Returns false if there is none to be had.
template <typename Body>
bool spawn(std::size_t stack_size, const Body& body) {
  auto copy = std::make_unique<Body>(body);
  const auto run = [](void* argument) -> void* {
    (*std::unique_ptr<Body>(static_cast<Body*>(argument)))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, stack_size + Thread::kStackReserve);
  pthread_t created{};
  const bool started = pthread_create(&created, &attributes, run, copy.get()) == 0;
  pthread_attr_destroy(&attributes);
  if (started) static_cast<void>(copy.release());
  return started;
}

void run_java_thread(Parker& parker, gc::Slot* root, const std::function<void()>& body) {
  Thread& self = attach(parker);
  {
    const HandleScope scope;
    take_up_life(root);
    name_system_thread(self.identity()->name);
    try {
      body();
    } catch (const JavaException&) {
      self.jni_exception = take_thrown().get();
    }
  }
  detach_current_thread();
}

std::size_t stack_size_for(Object* java_thread) {
  constexpr std::int64_t kSmallest = 64 * kKiB;
  const std::int64_t requested = holder_stack_size.get(known::thread_holder.get(java_thread));
  return requested > 0 ? std::max(requested, kSmallest) : options().thread_stack_size;
}

}  // namespace

Thread& attach_current_thread() { return attach(Parker::acquire()); }

void adopt_current_thread(std::string_view name, Handle group, bool is_daemon) {
  Thread& self = Thread::current();
  const HandleScope scope;
  if (!group) group = Handle(main_group->load());
  // The constructor knows an attaching thread by finding that it is the current one.
  const Handle java_thread(allocate_instance(known::thread_class.initialized()));
  self.current_thread = self.carrier_thread = java_thread.get();
  if (name.empty()) {
    new_unnamed_thread.call(java_thread, group, nullptr);
  } else {
    new_named_thread.call(java_thread, group, Handle(make_string(name)));
  }
  known::holder_daemon.set(known::thread_holder.get(java_thread.get()), is_daemon);
  take_up_life(begin_life(java_thread.get(), self.parker));
  publish([&] { return ThreadAttached{&self}; });
}

void adopt_service_thread(std::string_view name) {
  if (Thread::current().java_thread == nullptr) adopt_current_thread(name, Handle(system_thread_group()), true);
}

void adopt_first_thread() {
  constexpr std::int32_t kMaxPriority = 10;
  const Handle system = new_system_group.construct();
  const Handle main = new_group.construct(system, Handle(make_string("main")), kMaxPriority, false);
  system_group = heap().strong_roots().allocate(system.get());
  main_group = heap().strong_roots().allocate(main.get());
  adopt_current_thread("main", main, false);
}

void detach_current_thread() {
  const std::unique_ptr<Thread> self(&Thread::current());
  if (self->java_thread != nullptr) {
    const HandleScope scope;
    end_java_thread(*self);
  }
  self->jni_state.reset();
  leave_threads();
}

void start_java_thread(Handle java_thread) {
  start_java_thread_with(java_thread, [] { thread_run.call(Handle(Thread::current().carrier_thread)); });
}

void start_java_thread_with(Handle java_thread, const std::function<void()>& body) {
  Parker& parker = Parker::acquire();
  const std::size_t stack_size = stack_size_for(java_thread.get());
  publish([&] { return ThreadStarting{java_thread.get()}; });
  gc::Slot* root = begin_life(java_thread.get(), parker);
  bool started = false;
  {
    const BlockedScope blocked;
    started =
        can_spare(stack_size) && spawn(stack_size, [&parker, root, body] { run_java_thread(parker, root, body); });
  }
  if (started) return;
  end_life(root, JavaStatus::kNew);
  parker.release();
  constexpr std::string_view kMessage =
      "unable to create native thread: possibly out of memory or process/resource limits reached";
  publish([&] { return ThreadsExhausted{kMessage}; });
  throw_new(errors::kOutOfMemory, kMessage);
}

// Throws std::runtime_error if there is none to be had.
void start_internal_thread(const char* name, void (*body)()) {
  constexpr std::size_t kStackSize = 4 * kMiB;
  const bool started = spawn(kStackSize, [name, body] {
    name_system_thread(name);
    attach_current_thread();
    body();
    detach_current_thread();
  });
  if (!started) throw std::runtime_error(format("the system has no thread to give for \"{}\"", name));
}

void wait_for_other_user_threads() {
  const gc::Slot* java_thread = Thread::current().java_thread;
  const std::uint32_t own = java_thread == nullptr || is_daemon_thread(Thread::current().carrier_thread) ? 0 : 1;
  const BlockedScope blocked;
  for (std::uint32_t count = user_threads; count > own; count = user_threads) futex_wait(user_threads, count);
}

void shut_down() {
  static std::atomic<bool> has_begun = false;
  while (has_begun.exchange(true)) pause();
  publish([] { return VmExiting{}; });
  pause_for_good();
}

Object* system_thread_group() { return system_group->load(); }

std::vector<Handle> live_java_threads() {
  std::vector<Handle> threads;
  const Locked locked(lives_lock);
  threads.reserve(lives.size());
  for (const auto& [id, life] : lives) threads.emplace_back(life.root->load());
  return threads;
}

ThreadCounts thread_counts() {
  const Locked locked(lives_lock);
  return counts;
}

void reset_peak_thread_count() {
  const Locked locked(lives_lock);
  counts.peak = counts.live;
}

bool is_thread_alive(std::int64_t java_id) {
  const Locked locked(lives_lock);
  return lives.contains(java_id);
}

// The name is read under the lock, so that the last to rename a thread is the last to publish.
void refresh_identity(Object* java_thread) {
  const Locked locked(lives_lock);
  const auto found = lives.find(known::thread_id.get(java_thread));
  if (found == lives.end() || found->second.thread == nullptr) return;
  Thread& thread = *found->second.thread;
  thread.set_identity(std::make_shared<const ThreadIdentity>(read_identity(java_thread, thread.os_id)));
}

}  // namespace godwit::vm

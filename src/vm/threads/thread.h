// A thread that can run Java or use the heap.
//
// A thread is either running, in Java or in the VM, or it is safe: blocked, or in native code. A safe thread touches
// no object, handle or frame, so pauses and handshakes need not wait for it. A running one polls.
#pragma once

#include <pthread.h>

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "base/clock.h"
#include "gc/mutator.h"
#include "vm/counters/counters.h"
#include "vm/frames/anchor.h"
#include "vm/objects/handle.h"

namespace godwit::vm {

class Parker;

enum class ThreadState : std::uint8_t { kRunning, kNative, kBlocked };

/// What observers know about a Java thread. It is immutable native data, so reading it never touches the heap.
struct ThreadIdentity {
  std::int64_t java_id;
  std::int64_t os_id;  // 0 for a virtual thread.
  std::string name;    // Modified UTF-8, as is the next.
  std::string group_name;
  bool is_virtual;
};

/// The monitors that a thread holds, oldest first, one entry for each time that it entered. See monitors.h.
struct LockStack {
  /// Set in an entry whose object also stands lower in the stack.
  static constexpr Word kRecursive = 1;

  /// Just past the newest entry. `top[-1]` can always be read: it is zero when the stack is empty.
  Word* top = nullptr;
  Word* limit = nullptr;
  Word* base = nullptr;
  std::vector<Word> storage;

  static Object* object_in(Word entry) { return pointer_to<Object>(entry & ~kRecursive); }

  void push(Word entry) {
    if (top == limit) grow();
    *top++ = entry;
  }
  void grow();
  std::size_t depth() const { return top - base; }
  /// The newest entry for the object, or null.
  Word* find(const Object* object) const;
};

/// How often a thread has been in one kind of wait, and for how long. Others read it only while the thread is stopped.
struct WaitTally {
  std::int64_t count = 0;
  Nanos time = 0;
  Nanos since = 0;  // The start of the wait that is under way, or 0.

  void begin() {
    ++count;
    since = monotonic_now();
  }
  void end() { *this = {count, until_now().time}; }
  WaitTally until_now() const { return {count, since == 0 ? time : time + monotonic_now() - since}; }
  void restart_timing() { *this = {count, 0, since == 0 ? 0 : monotonic_now()}; }
};

/// How far the present handshake has come with one thread. See safepoint.cpp.
enum class HandshakeState : std::uint32_t { kNone, kPending, kClaimed, kClaimedAndAwaited };

enum class Suspended : std::uint32_t { kNo, kYes };

class Thread : public gc::Mutator {
 public:
  /// Ordinary Java frames leave this much of the stack unused. It is for C++ and C, but for the next.
  /// Any more, and the smallest main stack would hold fewer frames than HotSpot's.
  static constexpr std::size_t kStackReserve = 92 * kKiB;
  /// The part of that above `stack_limit`. See method_entry.h.
  static constexpr std::size_t kLockReserve = 8 * kKiB;

  static constexpr Address kWanted = ~Address{0};

  /// Threads are made and destroyed by lifecycle.h. This takes over the parker.
  explicit Thread(Parker& own_parker);
  ~Thread();

  // Read by generated code.

  /// A poll is `stack pointer < poll_limit`. This is `usual_poll_limit()`, or kWanted if the thread is wanted.
  std::atomic<Address> poll_limit = 0;
  /// Java frames below this are a StackOverflowError.
  Address stack_limit = 0;
  std::atomic<ThreadState> state = ThreadState::kRunning;
  LockStack locks;
  /// The interpreter steps over a probe whose state is this. See probes/probe.h, as for the next.
  std::uint32_t probe_epoch = 0;
  std::atomic<bool> is_stepping = false;
  // These four are plain references, which the collector treats as part of the stack.
  Object* current_thread = nullptr;
  Object* carrier_thread = nullptr;
  Object* scoped_value_cache = nullptr;
  Object* thrown = nullptr;  // See exceptions.h.
  Shares counters;
  JavaFrames frames;
  ArgumentBuffer arguments;

  HandleStack handles;
  /// The exception that JNI's ExceptionOccurred reports. Plain, as above.
  Object* jni_exception = nullptr;
  /// The JNI layer's state for this thread, made at its first use.
  std::shared_ptr<void> jni_state;
  /// The object whose monitor the thread is queued for or waits on, and so does not hold. Plain, as above.
  Object* awaited_monitor = nullptr;
  /// Holds `carrier_thread` where other threads can read it. Null until that is complete.
  gc::Slot* java_thread = nullptr;
  Parker& parker;
  pthread_t os_thread{};
  std::int64_t os_id = 0;
  std::atomic<HandshakeState> handshake = HandshakeState::kNone;
  std::atomic<Suspended> suspended = Suspended::kNo;
  /// The Java id of the virtual thread that is mounted here, or 0. Any thread may read it, and so may a signal handler.
  std::atomic<std::int64_t> virtual_thread_id = 0;
  WaitTally blocked;  // For a monitor.
  WaitTally waited;   // In `wait`, `sleep` or `park`.
  /// An access has been skipped, and InternalError is due. See method_entry.h.
  bool has_memory_fault = false;

  static Thread& current() { return static_cast<Thread&>(gc::Mutator::current()); }
  static Thread* current_or_null() { return static_cast<Thread*>(gc::Mutator::current_or_null()); }

  /// The platform thread's: null for the VM's own and until the java.lang.Thread exists. Any thread may ask.
  std::shared_ptr<const ThreadIdentity> identity() const { return identity_.load(); }
  void set_identity(std::shared_ptr<const ThreadIdentity> identity) { identity_.store(std::move(identity)); }

  /// The mounted virtual thread's, which this reads from the heap, or else `identity()`. The thread is the current one,
  /// or is stopped. No safepoint.
  std::shared_ptr<const ThreadIdentity> current_identity() const;

  /// Visits each non-null plain reference that the thread has: in frames, handles, the lock stack and the fields above.
  void visit_roots(FunctionRef<void(Object*&)> visit);

  /// A safepoint if the thread is wanted.
  void poll() {
    if (is_wanted()) [[unlikely]] {
      answer_requests();
    }
  }

  // A transition stores the state and then looks for a request. The fence between the two is the requester's to pay.

  void become_safe(ThreadState safe_state) {
    state.store(safe_state, std::memory_order_release);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (is_wanted()) [[unlikely]] {
      alert_requester();
    }
  }

  /// A safepoint.
  void become_running() {
    state.store(ThreadState::kRunning, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    poll();
  }

  Address usual_poll_limit() const {
    return has_memory_fault || is_stepping ? kWanted - 1 : stack_limit + kLockReserve;
  }
  bool is_wanted() const { return poll_limit.load(std::memory_order_acquire) == kWanted; }
  bool is_safe() const { return state.load() != ThreadState::kRunning; }
  /// For a signal handler in this thread: whether its plain references are sure to be valid.
  bool is_caught_up() const { return !is_safe() && !is_wanted() && !is_answering_.load(); }

 private:
  // These two are in safepoint.cpp.
  void answer_requests();
  static void alert_requester();

  std::atomic<std::shared_ptr<const ThreadIdentity>> identity_;
  std::atomic<bool> is_answering_ = false;
};

/// The current thread is safe for the length of the scope.
class SafeScope : Pinned {
 public:
  explicit SafeScope(ThreadState state) : thread_(Thread::current()) { thread_.become_safe(state); }
  ~SafeScope() { thread_.become_running(); }

 private:
  Thread& thread_;
};

class BlockedScope : SafeScope {
 public:
  BlockedScope() : SafeScope(ThreadState::kBlocked) {}
};

class NativeScope : SafeScope {
 public:
  NativeScope() : SafeScope(ThreadState::kNative) {}
};

}  // namespace godwit::vm

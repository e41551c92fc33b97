// A java.lang.Thread as the VM sees it: its fields, its status, and the ways in which it sleeps and is woken.
#pragma once

#include <cstdint>

#include "base/clock.h"
#include "vm/objects/known.h"
#include "vm/threads/thread.h"

namespace godwit::vm {

namespace known {

inline constinit KnownClass thread_class{"java/lang/Thread"};
/// Not null exactly while the thread is alive, which is all that Java reads into it.
inline constinit KnownField<Parker*> thread_parker{"java/lang/Thread", "eetop"};
inline constinit KnownField<std::int64_t> thread_id{"java/lang/Thread", "tid"};
inline constinit KnownField<Object*> thread_name{"java/lang/Thread", "name"};
inline constinit KnownField<Object*> thread_holder{"java/lang/Thread", "holder"};
inline constinit KnownField<bool> thread_interrupted{"java/lang/Thread", "interrupted"};
inline constinit KnownField<Object*> holder_group{"java/lang/Thread$FieldHolder", "group"};
inline constinit KnownField<std::int32_t> holder_priority{"java/lang/Thread$FieldHolder", "priority"};
inline constinit KnownField<bool> holder_daemon{"java/lang/Thread$FieldHolder", "daemon"};

}  // namespace known

/// In JVMTI's state bits, which Thread.getState decodes.
enum class JavaStatus : std::int32_t {
  kNew = 0,
  kTerminated = 0x2,
  kRunnable = 0x5,
  kSleeping = 0xE1,
  kWaiting = 0x191,
  kTimedWaiting = 0x1A1,
  kParked = 0x291,
  kTimedParked = 0x2A1,
  kBlocked = 0x401,
};

// None of these reaches a safepoint.
JavaStatus status_of(Object* java_thread);
/// Does nothing for null, or for a thread whose constructor has yet to run.
void set_status(Object* java_thread, JavaStatus status);
bool is_daemon_thread(Object* java_thread);
bool is_virtual_thread(Object* java_thread);

/// The current thread has this status for the length of the scope, and is runnable after it.
class StatusScope : Pinned {
 public:
  explicit StatusScope(JavaStatus status);
  ~StatusScope();

 private:
  WaitTally& tally_;
};

// Of the current thread.
bool is_interrupted();
/// Clears the flag and throws InterruptedException, if the flag is set.
void throw_if_interrupted(std::string_view message = {});

/// Makes a thread whose flag Java has set notice it.
void interrupt(Object* java_thread);

void sleep_for(Nanos duration);

/// As Unsafe.park has it: `time` is milliseconds since 1970, or else nanoseconds from now with 0 for no limit.
void park(bool is_absolute, std::int64_t time);
void unpark(Object* java_thread);

/// After a StackOverflowError, which may have cut short the code that unbinds scoped values. Java then finds the
/// bindings again from the stack.
void forget_scoped_values();

}  // namespace godwit::vm

// How threads come and go.
//
// A Thread is attached before it has a java.lang.Thread, and detached after that has ended:
//
//    attach_current_thread -> adopt_current_thread -> ... Java ... -> detach_current_thread
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "vm/threads/thread.h"

namespace godwit::vm {

/// Gives the calling system thread, which has none, a Thread. It returns running, with no Java object yet.
Thread& attach_current_thread();

/// Makes a java.lang.Thread for the current thread. An empty name picks one, and a null group is "main". Throws
/// JavaException, after which the thread should be detached.
void adopt_current_thread(std::string_view name, Handle group, bool is_daemon);

/// The same for one of the VM's own threads, as a daemon of the system group, unless it has been adopted already.
void adopt_service_thread(std::string_view name);

/// The current thread is running and has no Java frames. If it has a java.lang.Thread, this hands a pending
/// `jni_exception` to the uncaught handler, releases its monitors and ends it. Then the Thread is gone. Throws nothing.
void detach_current_thread();

/// Thread.start0. Throws OutOfMemoryError if the system has no thread to give.
void start_java_thread(Handle java_thread);
/// The same, but the thread runs `body` in place of its `run` method.
void start_java_thread_with(Handle java_thread, const std::function<void()>& body);

/// Makes the groups "system" and "main", and the first java.lang.Thread.
void adopt_first_thread();

/// Blocks until the current thread is the only one that is not a daemon.
void wait_for_other_user_threads();

/// Publishes VmExiting and stops every other thread for good. The caller is safe. A second caller never returns.
void shut_down();

/// The root of all thread groups.
Object* system_thread_group();

/// Each java.lang.Thread that has started and not ended, oldest first. No safepoint.
std::vector<Handle> live_java_threads();

/// Of platform threads.
struct ThreadCounts {
  std::int64_t started = 0;
  std::int32_t live = 0;
  std::int32_t peak = 0;
};
ThreadCounts thread_counts();
void reset_peak_thread_count();
bool is_thread_alive(std::int64_t java_id);

/// Brings a thread's ThreadIdentity in line with its java.lang.Thread, if that is alive. No safepoint.
void refresh_identity(Object* java_thread);

}  // namespace godwit::vm

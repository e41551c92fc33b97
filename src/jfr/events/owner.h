// Whose event it is.
//
// A platform thread's identity is native data. Of a virtual thread only the id is: its name is in the heap, which a
// barrier, the page allocator and a signal handler must not read. There an event gets a partial description, and the
// name follows when the thread unmounts or when the writer asks for it before a flush, whichever comes first.
#pragma once

#include "jfr/events/thread_buffer.h"
#include "vm/threads/thread.h"

namespace godwit::jfr {

/// It points into the identity.
inline std::optional<ThreadInfo> info_of(const vm::ThreadIdentity* thread) {
  if (thread == nullptr) return std::nullopt;
  return ThreadInfo{thread->java_id, thread->os_id, thread->is_virtual, thread->name, thread->group_name};
}

/// What is known of a virtual thread without reading the heap.
inline ThreadInfo partial_info_of(std::int64_t virtual_thread_id) {
  return {virtual_thread_id, 0, true, {}, "VirtualThreads", true};
}

/// Makes the buffer's later records those of the current Java thread, if there is one. Returns false if that thread is
/// excluded from recordings.
bool claim_for_current_thread(ThreadBuffer& buffer);

/// The current thread is about to be another Java thread, or has just become one.
void forget_owner();

/// Notes that the mounted virtual thread has been recorded without its name. Safe in a signal handler.
void note_unnamed_thread();
/// Supplies that name, if it is owed. The thread is running, and still mounted.
void supply_owed_name();

/// An excluded thread commits no events.
void set_excluded(std::int64_t java_id, bool excludes);
bool is_excluded(std::int64_t java_id);

}  // namespace godwit::jfr

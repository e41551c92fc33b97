// A java.lang.VirtualThread as the VM sees it. The class library schedules it; the VM steps in only for monitors.
//
// A thread that has to block gives itself a state and yields. Java then moves it on, and handles every race with a
// notification, an interrupt or a timeout that came meanwhile:
//
//    kBlocking -> kBlocked ----------------------------> unblocked, and scheduled
//    kWaiting  -> kWait    -- notified -> kBlocked ----> unblocked     (or at once, by an interrupt or a timeout)
//
// A monitor's owner cannot call the scheduler from where it is. It puts its successor on a list for a thread of the
// library's, "VirtualThread-unblocker". A carrier that unmounts before that thread has woken takes the list
// itself, which saves two wake-ups in each hand-off. A virtual thread may be resumed early, and then looks again.
#pragma once

#include <cstdint>

#include "base/clock.h"
#include "vm/frames/continuations/continuation.h"

namespace godwit::vm {

/// Thread.setCurrentThread. A safepoint if it unmounts.
void set_current_thread(Object* java_thread);

/// Whether the current thread is virtual and could leave its carrier from the newest frame.
bool can_unmount();

/// Publishes VirtualThreadPinned if the current thread is virtual and `start` is not 0.
void report_pinning(std::string_view operation, Nanos start);

/// Runs `visit` in a handshake with the carrier of the virtual thread with this id, if its frames are on one.
void visit_carrier(std::int64_t id, FunctionRef<void(Thread&)> visit);

// None of these reaches a safepoint.

Object* continuation_of(Object* virtual_thread);

void mark_blocking(Object* virtual_thread);
/// Before it joins a wait set. A timeout of 0 is none.
void mark_waiting(Object* virtual_thread, std::int64_t timeout_millis);
void mark_notified(Object* virtual_thread);
/// Has it scheduled, now or as soon as it is blocked.
void unblock(Object* virtual_thread);

/// Waits until there are threads to unblock, and returns the first of their list.
Object* take_threads_to_unblock();

}  // namespace godwit::vm

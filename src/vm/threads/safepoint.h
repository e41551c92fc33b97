// Stopping threads, all at once or one at a time.
//
// One operation runs at a time. Any thread may ask for one, with no lock held; for a running Thread, asking is a
// safepoint, and `work` then runs with that thread running and caught up.
#pragma once

#include "base/function_ref.h"
#include "vm/threads/thread.h"

namespace godwit::vm {

/// Throws std::runtime_error if the system lacks what they need.
void prepare_safepoints();

/// Runs `work` while every other thread is safe.
void pause_all(FunctionRef<void()> work);

/// Runs `work` once for each thread, which has caught up with the collector: in that thread at its next poll, or in the
/// caller while the thread is safe. `work` reaches no safepoint.
void handshake_all(FunctionRef<void(Thread&)> work);

/// The same for those threads that `choose` picks. It is asked while they still run.
void handshake_some(FunctionRef<bool(Thread&)> choose, FunctionRef<void(Thread&)> work);

/// A suspended thread stays safe from its next safepoint until it is resumed. It is the current one, or is stopped.
void set_suspended(Thread& thread, Suspended suspended);

/// A pause that never ends, for the end of the process.
void pause_for_good();

/// Visits the threads without stopping them, and without waiting for a pause. None ends meanwhile. `visit` is brief.
void for_each_thread(FunctionRef<void(Thread&)> visit);

/// Makes the calling system thread known to pauses, handshakes and the collector, as `thread`. It returns running.
void join_threads(Thread& thread);
/// The reverse, for the current thread, which is running.
void leave_threads();

/// Starts a thread of the VM's own that may use the heap but runs no Java, and that Java does not see. `body` starts in
/// the running state. Nothing waits for it at exit.
void start_internal_thread(const char* name, void (*body)());

}  // namespace godwit::vm

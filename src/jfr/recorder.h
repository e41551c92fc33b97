// The flight recorder, as the boot layer sees it.
//
//   sources/   listeners and periodic tasks call `commit`
//   sampling/  so does the writer, for the stacks that threads have walked in a signal handler
//   api/       and so does Java, through method bodies that the VM writes for its event classes
//   events/    which checks the values against the schema, and stores them raw in the thread's own buffer
//   writer     drains the buffers twice a second, or sooner if they fill
//   output/    names the raw classes, methods and stacks, encodes chunks and keeps files whole
//   control/   has the recordings, merges their settings and runs the writer's thread
//
// Short of a flood, all the cost that can be is the writer's. It runs no Java, and the program waits for it only if it
// commits more than the disk can take.
#pragma once

namespace godwit::jfr {

/// Starts the recordings that -XX:StartFlightRecording asks for. Called in the first thread, once it is attached and
/// the heap exists, before any Java code runs. Throws std::runtime_error, with a message for the user, for a bad
/// parameter or a file that cannot be written. Recordings end at vm::VmExiting.
void start();

/// From the handler of a fatal signal. Waits a second at most.
void flush_after_crash();

}  // namespace godwit::jfr

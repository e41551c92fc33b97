// The flight recorder, as the boot layer sees it.
//
//   sources/   listeners, the sampler and periodic tasks call `commit`
//   events/    which checks the values against the schema, and stores them raw in the thread's own buffer
//   writer     a thread that drains the buffers each second, or sooner if they fill
//   output/    names the raw classes, methods and stacks, encodes chunks and keeps the file whole
//
// All the cost that can be is the writer's. It runs no Java, never touches the heap and holds no lock that another
// thread wants, so the program does not wait for it, nor for the disk.
#pragma once

#include <string_view>

namespace godwit::jfr {

/// Starts the recording that -XX:StartFlightRecording asks for. Called in the first thread, once it is attached and the
/// heap exists, before any Java code runs. Throws std::runtime_error, with a message for the user, for a bad parameter
/// or a file that cannot be written. The recording ends at vm::VmExiting.
void start();

}  // namespace godwit::jfr

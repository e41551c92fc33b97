// The flight recorder, as the boot layer sees it.
#pragma once

#include <string_view>

namespace godwit::jfr {

/// Starts the recording that -XX:StartFlightRecording asks for. Called in the first thread, once it is attached and the
/// heap exists, before any Java code runs. Throws std::runtime_error, with a message for the user, for a bad parameter
/// or a file that cannot be written. The recording ends at vm::VmExiting.
void start_recording(std::string_view parameters);

}  // namespace godwit::jfr

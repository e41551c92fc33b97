// The jdk.jfr.Recording that stands for each of the VM's own recordings: see java_recorder.h.
#pragma once

#include "jfr/api/wrapped_call.h"

namespace godwit::jfr {

/// Makes, starts and closes twins until they match. Java is awake.
void update_twins();

/// Wraps PlatformRecording.stop.
Word stop_recording(WrappedCall& call);

}  // namespace godwit::jfr

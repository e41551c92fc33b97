// The jdk.jfr API, on top of the one native recorder.
//
// Java sleeps until the program uses FlightRecorder, or initialises an event class while a recording exists. Once awake
// it runs its own recordings, and tells the Controller their settings and which file gets each chunk. Each recording of
// the VM's own then gets a *twin* in Java: the twin turns the program's events on, runs their periodic hooks, and lets
// the API and JMX see the recording. Stopping either stops both.
//
//   natives.cpp        the native methods of jdk.jfr.internal.JVM
//   java_recorder.cpp  waking, and the few methods of jdk.jfr that are replaced or wrapped
//   twins.cpp          the twins
//   schema_image.cpp   the schema, as Java reads it
//   event_classes.cpp  the program's event classes, and what they commit
//   event_bodies.cpp   their methods, written as register code
//
// Unless it says otherwise, a function here is for a Java thread, may reach a safepoint and throws JavaException.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "vm/classes/class.h"

namespace godwit::jfr {

/// Before any Java code runs.
void register_java_api();

/// For any thread.
bool is_java_awake();

/// Brings the twins in line with the VM's recordings, and wakes Java if there are event classes to record.
void show_recordings_to_java();

/// The id that Java would give its next recording, or 0.
std::int64_t next_java_recording_id();

/// Makes Java hand over the types that it has defined since it last did.
void flush_java();

/// "Dump", "Stop", "Check" or "View", for Java's own recordings. Failure is a std::runtime_error.
std::string run_java_command(std::string_view command, std::string_view arguments);

/// In the collector's thread, once their events have been drained.
void forget_event_classes(std::span<vm::Class* const> dead);

}  // namespace godwit::jfr

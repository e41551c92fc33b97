// java.lang.management and com.sun.management.
//
// The natives of the beans are builtins, so of the JDK's management libraries only the part about the operating system
// runs. Nothing here costs a program anything until it asks, but for a few additions at the end of a collection, a
// compilation or a thread.
#pragma once

namespace godwit::classlib {

/// Before any Java code runs.
void register_management();

// The rest is for the files of this folder.

void register_thread_beans();
void register_memory_beans();
void register_diagnostic_beans();

}  // namespace godwit::classlib

// How a running VM lets the JDK's tools see it: jps, jcmd, jstack and SIGQUIT.
#pragma once

namespace godwit::classlib {

/// Before any Java code runs.
void register_services();

/// These two run in the signal dispatcher's thread, which keeps them off the path of the program's start. The second
/// throws JavaException.
void offer_services();
void answer_quit_signal();

/// Removes the VM's files from /tmp. Safe in a signal handler.
void withdraw_services();

}  // namespace godwit::classlib

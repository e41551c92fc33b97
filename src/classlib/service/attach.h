// The socket /tmp/.java_pid<pid>, through which jcmd, jstack and the attach API reach a running VM.
//
// It is opened on demand: a tool makes the file .attach_pid<pid> and sends SIGQUIT. Whoever connects can run code in
// the VM, so the socket is its owner's alone, and each peer must be that user or root.
#pragma once

#include <string_view>

namespace godwit::classlib {

/// Whether the file by which a tool asks for the socket exists, and is this user's or root's.
bool is_attach_requested();

/// Opens the socket and starts the thread "Attach Listener", unless both are there. Only one thread calls this.
/// Returns whether it has done so.
bool start_attach_listener();

/// A killed VM with the same process id may have left one, and tools would not ask for ours.
void remove_stale_attach_socket();

/// After this there is no socket. Safe in a signal handler.
void remove_attach_socket();

/// Serves the operation `load`. It runs as a diagnostic command does, and returns the result of Agent_OnAttach.
using AgentLoader = int (*)(std::string_view library, bool is_absolute_path, std::string_view options);
void set_agent_loader(AgentLoader loader);

}  // namespace godwit::classlib

// The diagnostic commands whose work the class library does: about virtual threads, and the JMX agent.
#pragma once

namespace godwit::classlib {

void register_library_commands();

/// As on HotSpot, any -Dcom.sun.management... asks for it. Throws JavaException.
void start_management_agent_if_asked();

}  // namespace godwit::classlib

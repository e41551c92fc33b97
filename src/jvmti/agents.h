// The JVM tool interface (JVMTI), as the boot sees it. docs/agents.md says what agents get.
//
//    call.h, functions/      what an agent calls
//    events/                 what it is told: listeners.cpp hears the VM, and instruments.cpp running code
//    env.h, capabilities.h   what it has asked for
#pragma once

namespace godwit::jvmti {

/// Before any thread or class exists: offers the interface, and runs Agent_OnLoad for each agent of the command line.
/// Throws std::runtime_error, with a message for the user, if one cannot be loaded or fails.
void load_agents();

// The main thread calls these in turn as it boots. Each sends the events of a new phase.
void core_library_started();
void module_system_started();
void vm_initialized();

}  // namespace godwit::jvmti

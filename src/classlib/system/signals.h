// Signals that Java handles, and the thread dump on SIGQUIT.
#pragma once

namespace godwit::classlib {

/// Starts the thread that hands signals to Java. The class library has booted.
void start_signal_dispatcher();

}  // namespace godwit::classlib

// No static object of the VM's is ever destroyed: the collector's threads, daemon threads and signal handlers go on
// while the process exits.

/// The compiler registers a static object's destructor by calling this. It is not exported, so the rest of the process
/// keeps the real one.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int __cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*library*/) noexcept { return 0; }

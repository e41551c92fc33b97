// The VM's own output and its ways to end the process, each of which an embedder may intercept.
#pragma once

#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <string_view>

namespace godwit {

/// The options "vfprintf", "exit" and "abort" of JNI_CreateJavaVM. Set before any other thread exists.
struct ProcessHooks {
  int (*print)(std::FILE* stream, const char* pattern, va_list arguments) = std::vfprintf;
  void (*exit)(int status) = nullptr;
  void (*abort)() = nullptr;
};

inline ProcessHooks process_hooks;

// -verbose:gc and -verbose:class, which the management beans can switch at any time.
inline std::atomic<bool> logs_collections = false;
inline std::atomic<bool> logs_classes = false;

/// In a single call, so that text from several threads does not mix. Allocates nothing.
void print_text(std::FILE* stream, std::string_view text);

[[noreturn]] void exit_process(int status);

/// For a VM that cannot start or go on, and whose threads may be anywhere: no handler of `atexit` runs.
[[noreturn]] void abandon_process(int status);

/// The VM's own allocator has failed. Allocates nothing.
[[noreturn]] void out_of_native_memory();

}  // namespace godwit

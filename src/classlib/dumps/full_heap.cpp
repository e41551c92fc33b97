#include "classlib/dumps/full_heap.h"

#include <sys/stat.h>
#include <unistd.h>

#include <stdexcept>

#include "base/options.h"
#include "base/process.h"
#include "base/text/format.h"
#include "classlib/dumps/heap_dump.h"
#include "vm/objects/heap_exhausted.h"
#include "vm/threads/lifecycle.h"

namespace godwit::classlib {
namespace {

std::string dump_path() {
  const std::string usual_name = format("java_pid{}.hprof", getpid());
  std::string path = options().heap_dump_path.empty() ? usual_name : options().heap_dump_path;
  if (const std::size_t place = path.find("%p"); place != std::string::npos)
    path.replace(place, 2, std::to_string(getpid()));
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) ? format("{}/{}", path, usual_name) : path;
}

void write_dump(std::string_view message) {
  const std::string path = dump_path();
  print_text(stdout, format("java.lang.OutOfMemoryError: {}\nDumping heap to {} ...\n", message, path));
  try {
    print_text(stdout, dump_heap(path, false));
  } catch (const std::runtime_error& error) {
    print_text(stdout, format("{}\n", error.what()));
  }
}

/// No shutdown hook runs, but a recording is finished.
[[noreturn]] void end_process(std::string_view message) {
  constexpr int kStatus = 3;
  if (options().crashes_when_full) fatal(format("Aborting due to java.lang.OutOfMemoryError: {}", message));
  print_text(stdout, format("Terminating due to java.lang.OutOfMemoryError: {}\n", message));
  const vm::BlockedScope blocked;
  vm::shut_down();
  exit_process(kStatus);
}

void respond(const vm::HeapExhausted& event) {
  static std::atomic<bool> has_responded = false;
  if (has_responded.exchange(true)) return;
  if (options().dumps_heap_when_full) write_dump(event.message);
  if (options().exits_when_full || options().crashes_when_full) end_process(event.message);
}

}  // namespace

void watch_for_full_heap() { Channel<vm::HeapExhausted>::subscribe(respond); }

}  // namespace godwit::classlib

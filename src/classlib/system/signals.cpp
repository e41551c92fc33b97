#include "classlib/system/signals.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/options.h"
#include "base/text/format.h"
#include "classlib/jni/entry.h"
#include "classlib/service/services.h"
#include "vm/objects/backtrace.h"
#include "vm/objects/known.h"
#include "vm/threads/futex.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/safepoint.h"

namespace godwit::classlib {
namespace {

using SignalHandler = void (*)(int);

// As jdk.internal.misc.Signal numbers handlers. Any other value is a C function.
constexpr Address kRefused = ~Address{0};
constexpr Address kIgnore = 1;
constexpr Address kDispatchToJava = 2;

constinit vm::KnownMethod dispatch_in_java{"jdk/internal/misc/Signal", "dispatch", "(I)V"};

std::array<std::atomic<std::uint32_t>, NSIG> pending{};
std::atomic<std::uint32_t> arrivals = 0;

void note_signal(int number) {
  const int saved_errno = errno;
  ++pending[number];
  ++arrivals;
  vm::futex_wake_all(arrivals);
  errno = saved_errno;
}

bool asks_for_shutdown(int number) { return number == SIGHUP || number == SIGINT || number == SIGTERM; }

bool belongs_to_the_vm(int number) {
  return number == SIGQUIT || number == SIGSEGV || number == SIGILL || number == SIGFPE ||
         (asks_for_shutdown(number) && options().reduce_signal_usage);
}

/// As under nohup: then Java's shutdown handler is not installed.
bool is_ignored_shutdown_signal(int number) {
  struct sigaction action{};
  return asks_for_shutdown(number) && sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

/// The dispatcher becomes a Java thread only when it has work, which in most runs is never.
void dispatch(int number) {
  const vm::HandleScope scope;
  try {
    if (number == SIGQUIT) return answer_quit_signal();
    vm::adopt_service_thread("Signal Dispatcher");
    dispatch_in_java.call(number);
  } catch (const vm::JavaException&) {
    print_error_line(
        format("Godwit: signal {} was not delivered: {}", number, vm::describe_throwable(vm::take_thrown().get())));
  }
}

void dispatch_signals() {
  offer_services();
  for (;;) {
    const std::uint32_t seen = arrivals;
    for (int number = 1; number < NSIG; ++number) {
      for (; pending[number] != 0; --pending[number]) dispatch(number);
    }
    const vm::BlockedScope blocked;
    vm::futex_wait(arrivals, seen);
  }
}

}  // namespace

void start_signal_dispatcher() {
  // A failed write is then an IOException. A handler, unlike SIG_IGN, is not inherited by child processes.
  for (const int number : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(number, [](int /*number*/) {}));
  if (!options().reduce_signal_usage) static_cast<void>(std::signal(SIGQUIT, note_signal));
  vm::start_internal_thread("Signal Dispatcher", dispatch_signals);
}

GW_EXPORT jint JVM_FindSignal(const char* name) {
  if (std::strcmp(name, "IO") == 0) return SIGIO;  // The C library calls it POLL.
  for (int number = 1; number < NSIG; ++number) {
    const char* known = sigabbrev_np(number);
    if (known != nullptr && std::strcmp(known, name) == 0) return number;
  }
  return -1;
}

/// Returns the previous handler.
GW_EXPORT Address JVM_RegisterSignal(jint number, Address handler) {
  if (belongs_to_the_vm(number)) return kRefused;
  if (is_ignored_shutdown_signal(number)) return kIgnore;
  const SignalHandler previous =
      std::signal(number, handler == kDispatchToJava ? note_signal : std::bit_cast<SignalHandler>(handler));
  return previous == note_signal ? kDispatchToJava : std::bit_cast<Address>(previous);
}

GW_EXPORT jboolean JVM_RaiseSignal(jint number) {
  return static_cast<jboolean>(!is_ignored_shutdown_signal(number) && std::raise(number) == 0);
}

}  // namespace godwit::classlib

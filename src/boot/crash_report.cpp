// The report allocates and formats, which a signal handler may not. The process is lost anyway: a fault in one step of
// the report leads to the next step, and an alarm ends the process if a step should hang.
#include "boot/crash_report.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <stacktrace>
#include <system_error>

#include "base/process.h"
#include "base/text/format.h"
#include "classlib/service/services.h"
#include "jfr/events/stack.h"
#include "jfr/recorder.h"
#include "vm/events.h"
#include "vm/objects/backtrace.h"
#include "vm/threads/method_entry.h"
#include "vm/threads/thread.h"

namespace godwit::boot {
namespace {

constexpr int kMostFrames = 40;

/// The thread that crashed first, and where.
std::atomic<pid_t> reporter = 0;
const ucontext_t* crash_context = nullptr;

void print_java_stack() {
  const vm::Thread* thread = vm::Thread::current_or_null();
  if (thread == nullptr) return;
  const auto identity = thread->identity();
  print_error_line(identity == nullptr ? "Java frames:" : format("Java frames of \"{}\":", identity->name));
  static jfr::Stack stack;  // Too large for a stack that may have overflowed.
  jfr::Stack::max_depth = std::max<std::size_t>(jfr::Stack::max_depth, kMostFrames);
  if (!stack.capture_interrupted(*thread, *crash_context)) print_error_line("\t(they cannot be walked from here)");
  int printed = 0;
  jfr::for_each_activation(stack.raw(), [&](const vm::Activation& frame) {
    const bool is_compiled = frame.tier == vm::Tier::kCompiled || frame.tier == vm::Tier::kInlined;
    print_error_line(format("\tat {}, bci {}{}", vm::describe({frame.method, frame.bci}), frame.bci,
                            is_compiled ? ", compiled" : ""));
    return ++printed < kMostFrames;
  });
}

/// A library and an offset in it, which say something even where there are no symbols.
std::string place_of(Address pc) {
  Dl_info library{};
  if (dladdr(pointer_to<void>(pc), &library) == 0) return format("{:#x}", pc);
  const std::string_view path = library.dli_fname;
  return format("{}+{:#x}", path.substr(path.rfind('/') + 1), pc - address_of(library.dli_fbase));
}

void print_native_stack() {
  print_error_line("Native frames:");
  for (const std::stacktrace_entry& frame : std::stacktrace::current(0, kMostFrames)) {
    std::string line = format("\tat {} {}", place_of(frame.native_handle()), frame.description());
    if (frame.source_line() != 0) line += format(" ({}:{})", frame.source_file(), frame.source_line());
    print_error_line(line);
  }
}

void call_abort_hook() {
  if (process_hooks.abort != nullptr) process_hooks.abort();
}

constexpr std::array<void (*)(), 5> kSteps{print_java_stack, jfr::flush_after_crash, print_native_stack,
                                           classlib::withdraw_services, call_abort_hook};
std::atomic<std::size_t> next_step = 0;

[[noreturn]] void abort_unreported(int /*signal*/ = 0) {
  static_cast<void>(std::signal(SIGABRT, SIG_DFL));
  std::abort();
}

void begin_report(int number, const siginfo_t& info, const ucontext_t& context) {
  constexpr unsigned kSecondsToReport = 10;
  crash_context = &context;
  static_cast<void>(std::signal(SIGALRM, abort_unreported));
  alarm(kSecondsToReport);
  if (number == SIGABRT) return;  // Whoever aborts has said why.
  print_error_line(format("Godwit: fatal error: SIG{} at pc {:#x}, address {:#x}", sigabbrev_np(number),
                          context.uc_mcontext.gregs[REG_RIP], address_of(info.si_addr)));
}

void report_crash(int number, siginfo_t* info, void* untyped_context) {
  auto& context = *static_cast<ucontext_t*>(untyped_context);
  if (number == SIGBUS && info->si_code == BUS_ADRERR && vm::recover_from_memory_fault(context)) return;
  if (pid_t nobody = 0; reporter.compare_exchange_strong(nobody, gettid())) begin_report(number, *info, context);
  while (reporter != gettid()) pause();
  while (next_step < kSteps.size()) kSteps[next_step++]();
  abort_unreported();
}

/// C or C++ that has overflowed the stack leaves no room for the report. It then runs in the stack's reserve, over
/// frames that will never be returned to, but above those that it shows.
void lend_reserve_to_report(const vm::ThreadStarted& event) {
  constexpr std::size_t kShownBytes = 16 * kKiB;
  constexpr std::size_t kSize = vm::Thread::kStackReserve - vm::Thread::kLockReserve - kShownBytes;
  const stack_t reserve{.ss_sp = pointer_to<void>(event.thread->stack_limit - kSize), .ss_flags = 0, .ss_size = kSize};
  stack_t earlier{};
  if (sigaltstack(&reserve, &earlier) == 0 && earlier.ss_flags != SS_DISABLE) sigaltstack(&earlier, nullptr);
}

/// A table of the collector or the counters that cannot be mapped is no fault of the VM's.
[[noreturn]] void report_uncaught_exception() {
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::not_enough_memory) out_of_native_memory();
    fatal(error.what());
  } catch (const std::exception& error) {
    fatal(error.what());
  } catch (...) {
    fatal("nothing caught an exception");
  }
  fatal("std::terminate was called");
}

}  // namespace

void install_crash_report() {
  struct sigaction action{};
  action.sa_sigaction = report_crash;
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT}) {
    // A thread may go on after SIGBUS, so that must not overwrite its frames.
    action.sa_flags = SA_SIGINFO | SA_NODEFER | (number == SIGSEGV ? SA_ONSTACK : 0);
    sigaction(number, &action, nullptr);
  }
  Channel<vm::ThreadStarted>::subscribe(lend_reserve_to_report);
  std::set_terminate(report_uncaught_exception);
}

}  // namespace godwit::boot

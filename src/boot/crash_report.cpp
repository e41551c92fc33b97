// The report allocates and formats, which a signal handler may not. The process is lost anyway, and an alarm ends it if
// the report should hang.
#include "boot/crash_report.h"

#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/process.h"
#include "base/text.h"
#include "classlib/service/services.h"
#include "jfr/recorder.h"
#include "vm/frames/stack_walker.h"
#include "vm/objects/backtrace.h"
#include "vm/threads/method_entry.h"
#include "vm/threads/thread.h"

namespace godwit::boot {
namespace {

constexpr std::array kFatalSignals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
constexpr int kMostFrames = 40;

void print_native_stack() {
  std::array<void*, kMostFrames> frames{};
  print_error_line("Native frames:");
  backtrace_symbols_fd(frames.data(), backtrace(frames.data(), kMostFrames), STDERR_FILENO);
}

void print_java_stack(const vm::Thread& thread, const ucontext_t& context) {
  const auto identity = thread.identity();
  print_error_line(identity == nullptr ? "Java frames:" : format("Java frames of \"{}\":", identity->name));
  int printed = 0;
  const bool walked = vm::walk_interrupted(thread, context, [&](const vm::Activation& frame) {
    const bool is_compiled = frame.tier == vm::Tier::kCompiled || frame.tier == vm::Tier::kInlined;
    print_error_line(format("\tat {}, bci {}{}", vm::describe({frame.method, frame.bci}), frame.bci,
                            is_compiled ? ", compiled" : ""));
    return ++printed < kMostFrames;
  });
  if (!walked) print_error_line("\t(they cannot be walked from here)");
}

void report_crash(int number, siginfo_t* info, void* untyped_context) {
  constexpr unsigned kSecondsToReport = 10;
  auto& context = *static_cast<ucontext_t*>(untyped_context);
  if (number == SIGBUS && info->si_code == BUS_ADRERR && vm::recover_from_memory_fault(context)) return;
  for (const int fatal_signal : kFatalSignals) static_cast<void>(std::signal(fatal_signal, SIG_DFL));
  alarm(kSecondsToReport);
  if (number != SIGABRT) {
    print_error_line(format("Godwit: fatal error: SIG{} at pc {:#x}, address {:#x}", sigabbrev_np(number),
                            context.uc_mcontext.gregs[REG_RIP], address_of(info->si_addr)));
  }
  if (const vm::Thread* thread = vm::Thread::current_or_null()) print_java_stack(*thread, context);
  print_native_stack();
  jfr::flush_after_crash();
  classlib::withdraw_services();
  if (process_hooks.abort != nullptr) process_hooks.abort();
  std::abort();
}

}  // namespace

void install_crash_report() {
  struct sigaction action {};
  action.sa_sigaction = report_crash;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  for (const int number : kFatalSignals) sigaction(number, &action, nullptr);
}

}  // namespace godwit::boot

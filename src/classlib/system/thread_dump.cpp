#include "classlib/system/thread_dump.h"

#include <cstdio>
#include <map>

#include "base/text.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/objects/allocation.h"
#include "vm/objects/backtrace.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/safepoint.h"

namespace godwit::classlib {
namespace {

using vm::JavaStatus;

std::string_view name_of(JavaStatus status) {
  switch (status) {
    case JavaStatus::kNew: return "NEW";
    case JavaStatus::kTerminated: return "TERMINATED";
    case JavaStatus::kSleeping: return "TIMED_WAITING (sleeping)";
    case JavaStatus::kWaiting: return "WAITING (on object monitor)";
    case JavaStatus::kTimedWaiting: return "TIMED_WAITING (on object monitor)";
    case JavaStatus::kParked: return "WAITING (parking)";
    case JavaStatus::kTimedParked: return "TIMED_WAITING (parking)";
    case JavaStatus::kBlocked: return "BLOCKED (on object monitor)";
    case JavaStatus::kRunnable: break;
  }
  return "RUNNABLE";
}

/// Objects move, so a monitor goes by its identity hash.
std::string monitor_line(std::string_view relation, vm::Object* object) {
  return format("\t- {} <{:#018x}> (a {})\n", relation, vm::identity_hash(object), vm::Class::of(object).java_name());
}

std::string describe_thread(const vm::Thread& thread, const vm::ThreadIdentity& identity) {
  const JavaStatus status = vm::status_of(thread.carrier_thread);
  std::string text = format("\"{}\" #{} [{}]{}\n   java.lang.Thread.State: {}\n", vm::to_standard_utf8(identity.name),
                            identity.java_id, identity.os_id,
                            vm::is_daemon_thread(thread.carrier_thread) ? " daemon" : "", name_of(status));
  for (const vm::TraceEntry& entry : vm::trace_of(thread)) text += format("\tat {}\n", vm::describe(entry));
  if (thread.awaited_monitor != nullptr) {
    text += monitor_line(status == JavaStatus::kBlocked ? "waiting to lock" : "waiting on", thread.awaited_monitor);
  }
  for (const Word entry : std::span(thread.locks.base, thread.locks.top)) {
    vm::Object* object = vm::LockStack::object_in(entry);
    const bool is_held = (entry & vm::LockStack::kRecursive) == 0 && object != thread.awaited_monitor;
    if (is_held) text += monitor_line("locked", object);
  }
  return text;
}

}  // namespace

// In a pause, so that the monitors of all threads are those of one moment and a deadlock can be read from them.
void print_thread_dump() {
  std::map<std::int64_t, std::string> by_id;
  vm::pause_all([&] {
    std::vector<vm::Thread*> threads;
    vm::for_each_thread([&](vm::Thread& thread) { threads.push_back(&thread); });
    for (vm::Thread* thread : threads) {
      const auto identity = thread->identity();
      if (identity == nullptr) continue;
      thread->catch_up();
      by_id[identity->java_id] = describe_thread(*thread, *identity);
    }
  });
  const vm::BlockedScope blocked;
  std::string text = "Full thread dump Godwit:\n\n";
  for (const auto& [id, description] : by_id) text += description + '\n';
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stdout));
  static_cast<void>(std::fflush(stdout));
}

}  // namespace godwit::classlib

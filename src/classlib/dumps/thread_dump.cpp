#include "classlib/dumps/thread_dump.h"

#include "base/text/format.h"
#include "classlib/dumps/thread_reports.h"
#include "classlib/service/about_vm.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/objects/allocation.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

using vm::JavaStatus;

struct StatusWords {
  std::string_view activity;
  std::string_view state;
};

StatusWords words_for(JavaStatus status) {
  switch (status) {
    case JavaStatus::kNew: return {"allocated", "NEW"};
    case JavaStatus::kTerminated: return {"zombie", "TERMINATED"};
    case JavaStatus::kSleeping: return {"waiting on condition", "TIMED_WAITING (sleeping)"};
    case JavaStatus::kWaiting: return {"in Object.wait()", "WAITING (on object monitor)"};
    case JavaStatus::kTimedWaiting: return {"in Object.wait()", "TIMED_WAITING (on object monitor)"};
    case JavaStatus::kParked: return {"waiting on condition", "WAITING (parking)"};
    case JavaStatus::kTimedParked: return {"waiting on condition", "TIMED_WAITING (parking)"};
    case JavaStatus::kBlocked: return {"waiting for monitor entry", "BLOCKED (on object monitor)"};
    case JavaStatus::kRunnable: break;
  }
  return {"runnable", "RUNNABLE"};
}

std::string quoted_name(const ThreadReport& report) {
  return format("\"{}\"", vm::to_standard_utf8(vm::utf8_of(vm::known::thread_name.get(report.thread.get()))));
}

/// Objects move, so a lock goes by its identity hash.
std::string id_of(vm::Handle lock) { return format("{:#018x}", vm::identity_hash(lock.get())); }

std::string class_name_of(vm::Handle lock) {
  const vm::Class& type = vm::Class::of(lock.get());
  if (&type != &vm::known::class_class.get()) return vm::to_standard_utf8(type.java_name());
  return "java.lang.Class for " + vm::to_standard_utf8(vm::Class::from_mirror(lock.get()).java_name());
}

std::string lock_line(std::string_view relation, vm::Handle lock) {
  return format("\t- {}<{}> (a {})\n", relation, id_of(lock), class_name_of(lock));
}

std::string_view relation_to_blocker(const StackReport& report, JavaStatus status) {
  if (report.is_parked) return "parking to wait for  ";
  return status == JavaStatus::kBlocked ? "waiting to lock " : "waiting on ";
}

std::string describe_frames(const StackReport& report, JavaStatus status) {
  std::string text;
  auto monitor = report.monitors.begin();
  for (int frame = 0; frame < std::ssize(report.trace); ++frame) {
    text += format("\tat {}\n", vm::describe(report.trace[frame]));
    if (frame == 0 && report.blocker) text += lock_line(relation_to_blocker(report, status), report.blocker);
    for (; monitor != report.monitors.end() && monitor->frame == frame; ++monitor) {
      text += lock_line("locked ", monitor->object);
    }
  }
  for (; monitor != report.monitors.end(); ++monitor) text += lock_line("locked ", monitor->object);
  return text;
}

std::string describe_stack(const ThreadReport& report) {
  std::string text = describe_frames(report, report.status);
  if (!report.carried.thread) return text;
  return text + format("   Mounted virtual thread #{}\n", report.carried.id()) +
         describe_frames(report.carried, report.status);
}

std::string describe_thread(const ThreadReport& report) {
  const StatusWords words = words_for(report.status);
  vm::Object* thread = report.thread.get();
  std::string text =
      format("{0} #{1} [{2}]{3} prio={4} os_prio=0 cpu={5:.2f}ms tid={1:#018x} nid={2} {6}\n", quoted_name(report),
             report.id(), report.os_id, vm::is_daemon_thread(thread) ? " daemon" : "",
             vm::known::holder_priority.get(vm::known::thread_holder.get(thread)),
             static_cast<double>(report.cpu_time) / kNanosPerMilli, words.activity);
  text += report.carried.thread ? format("   Carrying virtual thread #{}\n", report.carried.id())
                                : format("   java.lang.Thread.State: {}\n", words.state);
  return text + describe_stack(report) + '\n';
}

std::string describe_synchronizers(const ThreadReport& report) {
  std::string text = "   Locked ownable synchronizers:\n";
  for (const vm::Handle lock : report.synchronizers) text += lock_line("", lock);
  return text + (report.synchronizers.empty() ? "\t- None\n\n" : "\n");
}

std::string describe_deadlock(const Deadlock& ring) {
  std::string text = "Found one Java-level deadlock:\n=============================\n";
  for (std::size_t index = 0; index < ring.size(); ++index) {
    const ThreadReport& report = *ring[index];
    const std::string id = id_of(report.running().blocker);
    const std::string type = class_name_of(report.running().blocker);
    const std::string wait = report.running().is_parked ? format("for ownable synchronizer {}, (a {})", id, type)
                                                        : format("to lock monitor {0} (object {0}, a {1})", id, type);
    text += format("{}:\n  waiting {},\n  which is held by {}\n\n", quoted_name(report), wait,
                   quoted_name(*ring[(index + 1) % ring.size()]));
  }
  text += "Java stack information for the threads listed above:\n===================================================\n";
  for (const ThreadReport* report : ring) text += format("{}:\n{}", quoted_name(*report), describe_stack(*report));
  return text + '\n';
}

}  // namespace

std::string thread_dump(bool with_synchronizers) {
  constexpr std::size_t kMaxDepth = 1024;
  const vm::HandleScope scope;
  const std::vector<ThreadReport> reports =
      report_threads({.max_depth = kMaxDepth, .synchronizers = with_synchronizers});
  std::string text = format("{}\nFull thread dump Godwit ({} {}):\n\n", local_time_text(),
                            launch_property("java.vm.version"), launch_property("java.vm.info"));
  for (const ThreadReport& report : reports) {
    text += describe_thread(report);
    if (with_synchronizers) text += describe_synchronizers(report);
  }
  const std::vector<Deadlock> deadlocks = find_deadlocks(reports, true);
  for (const Deadlock& ring : deadlocks) text += describe_deadlock(ring);
  if (!deadlocks.empty())
    text += format("Found {} deadlock{}.\n\n", deadlocks.size(), deadlocks.size() == 1 ? "" : "s");
  return text;
}

}  // namespace godwit::classlib

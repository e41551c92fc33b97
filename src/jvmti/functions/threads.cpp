// Threads and their groups.
#include "classlib/jni/entry.h"
#include "jvmti/events/events.h"
#include "jvmti/thread_control.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/lifecycle.h"

namespace godwit::jvmti {
namespace {

using vm::Handle;
using vm::KnownField;
using vm::Object;

constexpr std::string_view kGroup = "java/lang/ThreadGroup";
constinit vm::KnownClass group_class{kGroup};
constinit KnownField<Object*> group_parent{kGroup, "parent"};
constinit KnownField<Object*> group_name{kGroup, "name"};
constinit KnownField<std::int32_t> group_max_priority{kGroup, "maxPriority"};
constinit KnownField<bool> group_daemon{kGroup, "daemon"};
constinit vm::KnownMethod subgroups{kGroup, "subgroupsAsArray", "()[Ljava/lang/ThreadGroup;"};
constinit KnownField<Object*> context_loader{"java/lang/Thread", "contextClassLoader"};
constinit KnownField<Object*> virtual_group{"java/lang/Thread$Constants", "VTHREAD_GROUP"};
constinit vm::KnownMethod interrupt_method{"java/lang/Thread", "interrupt", "()V"};
constinit vm::KnownClass thread_constants{"java/lang/Thread$Constants"};

struct JavaGroup : Handle {
  explicit JavaGroup(jthreadGroup reference)
      : Handle(instance_of(reference, group_class.get(), JVMTI_ERROR_INVALID_THREAD_GROUP)) {}
};

char* copy_string(Call& call, Object* string) { return string == nullptr ? nullptr : call.copy(vm::utf8_of(string)); }

void get_current(Call& call, jthread& thread) { call.give(thread, vm::Thread::current().current_thread); }

void get_all(Call& call, jint& count, jthread*& threads) { call.give_all(vm::live_java_threads(), count, threads); }

void get_state(Call&, JavaThread thread, jint& state) {
  visit_thread(thread, [&, found = Found(thread.get())](ThreadView& view) {
    state = state_of(JavaThread(Handle(found.get())), view);
  });
}

void get_info(Call& call, JavaThread thread, jvmtiThreadInfo& info) {
  Object* group = nullptr;
  info.priority = JVMTI_THREAD_NORM_PRIORITY;
  info.is_daemon = static_cast<jboolean>(thread.is_virtual());
  if (thread.is_virtual()) {
    thread_constants.initialized();
    group = virtual_group.get(nullptr);
  } else if (Object* holder = vm::known::thread_holder.get(thread.get())) {  // Not yet, in one that is attaching.
    info.priority = vm::known::holder_priority.get(holder);
    info.is_daemon = static_cast<jboolean>(vm::is_daemon_thread(thread.get()));
    group = vm::known::holder_group.get(holder);
  }
  const bool has_ended = thread.status() == vm::JavaStatus::kTerminated;
  info.name = copy_string(call, vm::known::thread_name.get(thread.get()));
  call.give(info.thread_group, has_ended ? nullptr : group);
  call.give(info.context_class_loader, context_loader.get(thread.get()));
}

void get_storage(Call& call, LiveThread thread, void*& data) {
  const ThreadId id = thread.id();
  const Locked locked(settings_lock);
  const auto found = call.env.threads.find(id);
  data = found == call.env.threads.end() ? nullptr : const_cast<void*>(found->second.storage);
}

void set_storage(Call& call, LiveThread thread, const void* data) {
  const ThreadId id = thread.id();
  const Locked locked(settings_lock);
  call.env.threads[id].storage = data;
}

void run_agent_thread(Call& call, jthread reference, jvmtiStartFunction function, const void* argument, jint priority) {
  require(reference != nullptr, JVMTI_ERROR_INVALID_THREAD);
  const JavaThread thread(reference);
  require(function != nullptr, JVMTI_ERROR_NULL_POINTER);
  require(!thread.is_virtual(), JVMTI_ERROR_UNSUPPORTED_OPERATION);
  require(vm::status_of(thread.get()) == vm::JavaStatus::kNew, JVMTI_ERROR_INVALID_THREAD);
  require(priority >= JVMTI_THREAD_MIN_PRIORITY && priority <= JVMTI_THREAD_MAX_PRIORITY, JVMTI_ERROR_INVALID_PRIORITY);
  Object* holder = vm::known::thread_holder.get(thread.get());
  vm::known::holder_priority.set(holder, priority);
  vm::known::holder_daemon.set(holder, true);
  vm::start_java_thread_with(thread, [&env = call.env, function, argument] {
    CallbackScope scope(IfThrown::kLeavePending);
    scope.call_in_native(function, &env, scope.to_c(kJni), const_cast<void*>(argument));
  });
}

void stop(Call&, LiveThread thread, SomeObject exception) {
  require(vm::is_instance(exception.get(), vm::known::throwable_class.get()), JVMTI_ERROR_INVALID_OBJECT);
  require(!thread.is_virtual() || thread.is_current() || is_suspended(thread), JVMTI_ERROR_THREAD_NOT_SUSPENDED);
  stop_thread(thread, exception);
}

/// A platform thread's Java code is not run: the caller may be a debugger that has suspended the holders of its locks.
void interrupt(Call&, LiveThread thread) {
  if (thread.is_virtual()) return interrupt_method.call(Handle(thread));
  vm::known::thread_interrupted.in(thread.get()).store(true);
  vm::interrupt(thread.get());
}

// Suspension.

template <bool kSuspends>
void mark(jthread reference) {
  require(mark_suspended(LiveThread(reference), kSuspends),
          kSuspends ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED);
}

template <bool kSuspends>
void set_one(Call&, jthread thread) {
  mark<kSuspends>(thread);
  enforce_suspension();
}

template <bool kSuspends>
void set_each(Call&, jint count, const jthread& first, jvmtiError& first_result) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  for (jint i = 0; i < count; ++i) {
    jthread thread = (&first)[i];
    (&first_result)[i] = thread == nullptr ? JVMTI_ERROR_INVALID_THREAD : outcome_of([&] { mark<kSuspends>(thread); });
  }
  enforce_suspension();
}

template <bool kSuspends>
void set_all_virtual(Call& call, jint count, const jthread* except) {
  require(call.env.can(Capability::kVirtualThreads), JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(count == 0 || except != nullptr, JVMTI_ERROR_NULL_POINTER);
  std::vector<JavaThread> excepted;
  for (jthread thread : std::span(except, count)) {
    require(excepted.emplace_back(thread).is_virtual(), JVMTI_ERROR_INVALID_THREAD);
  }
  mark_all_virtual_suspended(kSuspends, excepted);
  enforce_suspension();
}

// Groups.

void get_top_groups(Call& call, jint& count, jthreadGroup*& groups) {
  call.give_all({Handle(vm::system_thread_group())}, count, groups);
}

void get_group_info(Call& call, JavaGroup group, jvmtiThreadGroupInfo& info) {
  call.give(info.parent, group_parent.get(group.get()));
  info.name = copy_string(call, group_name.get(group.get()));
  info.max_priority = group_max_priority.get(group.get());
  info.is_daemon = static_cast<jboolean>(group_daemon.get(group.get()));
}

void get_children(Call& call, JavaGroup group, jint& thread_count, jthread*& threads, jint& group_count,
                  jthreadGroup*& groups) {
  std::vector<Handle> children;
  for (gc::Slot& child : subgroups.call<vm::Array*>(Handle(group))->elements<gc::Slot>())
    children.emplace_back(child.load());
  call.give_all(children, group_count, groups);
  std::vector<Handle> members = vm::live_java_threads();
  std::erase_if(members, [&](Handle each) {
    return vm::known::holder_group.get(vm::known::thread_holder.get(each.get())) != group.get();
  });
  call.give_all(members, thread_count, threads);
}

}  // namespace

void add_thread_functions(FunctionTable& table) {
  using enum When;
  using enum Capability;
  bind<get_current, kStarted>(table.GetCurrentThread);
  bind<get_all>(table.GetAllThreads);
  bind<get_state>(table.GetThreadState);
  bind<get_info, kStarted>(table.GetThreadInfo);
  bind<get_storage, kStarted>(table.GetThreadLocalStorage);
  bind<set_storage, kStarted>(table.SetThreadLocalStorage);
  bind<run_agent_thread>(table.RunAgentThread);
  bind<stop, kLive, kSignalThread>(table.StopThread);
  bind<interrupt, kLive, kSignalThread>(table.InterruptThread);

  bind<set_one<true>, kLive, kSuspend>(table.SuspendThread);
  bind<set_one<false>, kLive, kSuspend>(table.ResumeThread);
  bind<set_each<true>, kLive, kSuspend>(table.SuspendThreadList);
  bind<set_each<false>, kLive, kSuspend>(table.ResumeThreadList);
  bind<set_all_virtual<true>, kLive, kSuspend>(table.SuspendAllVirtualThreads);
  bind<set_all_virtual<false>, kLive, kSuspend>(table.ResumeAllVirtualThreads);

  bind<get_top_groups>(table.GetTopThreadGroups);
  bind<get_group_info>(table.GetThreadGroupInfo);
  bind<get_children>(table.GetThreadGroupChildren);
}

}  // namespace godwit::jvmti

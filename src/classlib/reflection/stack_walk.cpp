// The VM's side of java.lang.StackWalker.
//
// JVM_CallStackWalk fills a first batch of frames and then calls back into Java, which runs the user's function and
// asks for more batches. All that time the walk lives in JVM_CallStackWalk's own C++ frame, so the Java frames below it
// cannot return. Java holds its address as the "anchor", and refuses to use that from another thread or afterwards.
//
// A walk of continuations that are not running ends with each of them, and Java then asks for the one around it.
#include "classlib/jni/entry.h"
#include "classlib/reflection/stack_trace.h"
#include "vm/frames/continuations/continuation.h"
#include "vm/frames/stack_walker.h"
#include "vm/invoke/linkage.h"
#include "vm/invoke/member_name.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

using vm::Handle;
using vm::KnownField;
using vm::Object;

// The bits of a walk's mode.
constexpr jint kClassesOnly = 0x2;
constexpr jint kShowHidden = 0x20;
constexpr jint kLiveFrames = 0x100;

// The bits that a frame's flags have beside its method's modifiers.
constexpr jint kCallerSensitiveFrame = 0x100000;
constexpr jint kHiddenFrame = 0x400000;
constexpr jint kRetainsClass = 0x8000000;

constexpr std::string_view kWalkerName = "java/lang/StackStreamFactory$AbstractStackWalker";

constinit vm::KnownClass walker_class{kWalkerName};
constinit vm::KnownMethod consume_frames{kWalkerName, "doStackWalk", "(JIIII)Ljava/lang/Object;"};
constinit KnownField<Object*> frame_member{"java/lang/ClassFrameInfo", "classOrMemberName"};
constinit KnownField<jint> frame_flags{"java/lang/ClassFrameInfo", "flags"};
constinit KnownField<Object*> frame_name{"java/lang/StackFrameInfo", "name"};
constinit KnownField<Object*> frame_type{"java/lang/StackFrameInfo", "type"};
constinit KnownField<jint> frame_bci{"java/lang/StackFrameInfo", "bci"};
constinit KnownField<Object*> continuation_parent{"jdk/internal/vm/Continuation", "parent"};

/// Of the continuation and those around it, or else of the current thread as far as the scope. The first comes last.
std::vector<vm::FrameWalker> stacks_to_walk(Object* continuation, Object* scope) {
  std::vector<vm::FrameWalker> stacks;
  for (Object* each = continuation; each != nullptr; each = continuation_parent.get(each)) {
    stacks.insert(stacks.begin(), vm::FrameWalker::of_unmounted(Handle(each)));
  }
  const vm::Thread& self = vm::Thread::current();
  if (stacks.empty()) stacks.emplace_back(self, vm::Frame::top(self), vm::find_continuation(self, scope));
  return stacks;
}

class Walk : Pinned {
 public:
  /// Starts at the caller of StackWalker, or `skipped` frames beyond it.
  Walk(jint mode, jint skipped, std::vector<vm::FrameWalker> stacks) : mode_(mode), stacks_(std::move(stacks)) {
    while (has_frame_ && belongs_to_walker(*walker_.activation().method->holder)) advance();
    for (; has_frame_ && skipped > 0; --skipped) advance();
  }

  void go_to_next_stack() {
    stacks_.pop_back();
    walker_ = vm::StackWalker(stacks_.back());
    advance();
  }

  /// Fills in the frames that an array holds from `start`, up to `end` at most. Returns how many.
  jint fill(Handle frames, jint start, jint end) {
    jint index = start;
    for (; has_frame_ && index < end; advance()) {
      if (!is_shown(*walker_.activation().method)) continue;
      const vm::HandleScope scope;
      describe(Handle(frames.array()->elements<gc::Slot>()[index++].load()), walker_.activation());
    }
    return index - start;
  }

 private:
  static bool belongs_to_walker(const vm::Class& type) {
    return type.name == "java/lang/StackWalker" || type.is_subtype_of(walker_class.get());
  }

  void advance() { has_frame_ = walker_.next(); }

  bool is_shown(const vm::Method& method) const {
    return !method.is_hidden() || ((mode_ & kShowHidden) != 0 && !vm::is_linker(method));
  }

  void describe(Handle frame, const vm::Activation& activation) const {
    vm::Method& method = *activation.method;
    jint flags = (frame_flags.get(frame.get()) & kRetainsClass) | method.info->access.bits;
    if (method.has(vm::Hint::kCallerSensitive)) flags |= kCallerSensitiveFrame;
    if (method.is_hidden()) flags |= kHiddenFrame;
    frame_flags.set(frame.get(), flags);
    const bool has_method = (mode_ & kClassesOnly) == 0;
    Object* member = has_method ? vm::make_resolved_method_name(method) : method.holder->mirror();
    frame_member.set(frame.get(), member);
    if (has_method) frame_bci.set(frame.get(), activation.bci);
  }

  jint mode_;
  std::vector<vm::FrameWalker> stacks_;
  vm::StackWalker walker_{stacks_.back()};
  bool has_frame_ = walker_.next();
};

vm::TraceEntry entry_of(jobject reference) {
  Object* frame = object_of(reference);
  return {vm::known::resolved_method_target.get(frame_member.get(frame)), static_cast<vm::Bci>(frame_bci.get(frame))};
}

}  // namespace

GW_EXPORT jobject JVM_CallStackWalk(JNIEnv*, jobject walker, jint mode, jint skipped, jobject scope,
                                    jobject continuation, jint end, jint start, jobjectArray frames) {
  return enter_vm([&] {
    if ((mode & kLiveFrames) != 0) vm::throw_unimplemented("LiveStackFrame");
    Walk walk(mode, skipped, stacks_to_walk(object_of(continuation), object_of(scope)));
    const jint count = walk.fill(handle_of(frames), start, end);
    return consume_frames.call<Object*>(handle_of(walker), address_of(&walk), skipped, count, start, start + count);
  });
}

GW_EXPORT jint JVM_MoreStackWalk(JNIEnv*, jobject /*walker*/, jint /*mode*/, jlong anchor, jint /*last_count*/,
                                 jint end, jint start, jobjectArray frames) {
  return enter_vm([&] { return pointer_to<Walk>(anchor)->fill(handle_of(frames), start, end); });
}

GW_EXPORT void JVM_SetStackWalkContinuation(JNIEnv*, jobject /*walker*/, jlong anchor, jobjectArray, jobject) {
  enter_vm([&] { pointer_to<Walk>(anchor)->go_to_next_stack(); });
}

GW_EXPORT void JVM_ExpandStackFrameInfo(JNIEnv*, jobject frame) {
  enter_vm([&] {
    const auto set_if_null = [&](KnownField<Object*>& field, Object* value) {
      field.in(object_of(frame)).compare_and_exchange(nullptr, value);
    };
    const vm::Method& method = *entry_of(frame).method;
    set_if_null(frame_name, vm::intern(method.name()));
    set_if_null(frame_type, vm::make_string(method.descriptor()));
  });
}

GW_EXPORT void JVM_InitStackTraceElement(JNIEnv*, jobject element, jobject frame) {
  enter_vm([&] { describe_frame(handle_of(element), entry_of(frame)); });
}

}  // namespace godwit::classlib

#include "vm/code/compiled/code_sweeper.h"

#include <algorithm>

#include "vm/classes/class.h"
#include "vm/code/compiled/code_cache.h"
#include "vm/code/compiled/compiled_code.h"
#include "vm/code/compiled/dependencies.h"
#include "vm/frames/frame.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"
#include "vm/threads/safepoint.h"

namespace godwit::vm {
namespace {

/// So that a pause does not grow with the amount of code.
constexpr std::size_t kInvalidationsPerPause = 32;

void visit_holder(const Method& method, gc::SlotVisitor visit) {
  if (gc::Slot* keeper = method.holder->keeper) visit(*keeper);
}

/// All that a frame of abandoned code will still do is to leave for the interpreter, from this safepoint.
void visit_compiled_frame(const CompiledCode& code, const Safepoint& safepoint, gc::SlotVisitor visit) {
  for (Position position = safepoint.position;; position = code.scopes[position.scope].call) {
    visit_holder(*code.scopes[position.scope].body->method, visit);
    if (position.scope == 0) break;
  }
  const auto needs_roots = [](const SlotValue& value) {
    return value.location.kind == Location::Kind::kObject || value.location.kind == Location::Kind::kRemoved;
  };
  const std::span<const SlotValue> values = code.values_at(safepoint);
  if (code.is_abandoned && std::ranges::any_of(values, needs_roots)) code.roots.for_each(visit);
}

void find_frames(std::span<CompiledCode* const> retired) {
  for (CompiledCode* code : retired) code->has_frames = false;
  handshake_all([](Thread& thread) {
    for (Frame frame = Frame::top(thread); frame.kind() != Frame::Kind::kEnd; frame = frame.caller()) {
      if (frame.kind() == Frame::Kind::kCompiled) frame.code().has_frames = true;
    }
  });
  // Only now, since a frame that was frozen before its thread's handshake has made its keeper by then.
  for (CompiledCode* code : retired) {
    if (const gc::Slot* keeper = code->frozen_keeper; keeper != nullptr && !keeper->is_null()) code->has_frames = true;
  }
}

Object* existing_keeper(const CompiledCode& code) {
  gc::Slot* keeper = code.frozen_keeper;
  return keeper == nullptr ? nullptr : keeper->load_weak(gc::Strength::kPhantom);
}

Object* make_keeper(CompiledCode& code) {
  std::int32_t count = 0;
  code.roots.for_each([&](gc::Slot& /*root*/) { ++count; });
  Array* keeper = allocate_array(known::object_class.get().array_class(), count);
  gc::Slot* element = keeper->elements<gc::Slot>().data();
  code.roots.for_each([&](gc::Slot& root) { (element++)->store(root.load_weak(gc::Strength::kPhantom)); });

  static constinit Mutex lock{LockRank::kDependencies};
  const Locked locked(lock);
  if (Object* other = existing_keeper(code)) return other;
  if (code.frozen_keeper == nullptr) code.frozen_keeper = heap().weak_roots().allocate(nullptr);
  code.frozen_keeper.load()->store(keeper);
  return keeper;
}

/// Retires the older half of the code. What is still hot is compiled again.
void evict(std::span<CompiledCode* const> all) {
  static Nanos next_eviction = 0;
  if (monotonic_now() < next_eviction) return;
  next_eviction = monotonic_now() + kFullCacheRest;
  for (CompiledCode* code : all.first(all.size() / 2)) code->retire();
}

void invalidate_frames(std::span<CompiledCode* const> all, gc::Pauser pause) {
  while (!all.empty()) {
    const std::span<CompiledCode* const> batch = all.first(std::min(all.size(), kInvalidationsPerPause));
    pause([&] {
      for (const CompiledCode* code : batch) code->invalidate_frames();
    });
    all = all.subspan(batch.size());
  }
}

}  // namespace

Object* keeper_of(const Frame& frame) {
  if (frame.kind() == Frame::Kind::kCompiled) {
    Object* keeper = existing_keeper(frame.code());
    return keeper != nullptr ? keeper : make_keeper(frame.code());
  }
  const bool is_native = frame.kind() == Frame::Kind::kNative;
  gc::Slot* mirror = (is_native ? frame.native_method() : *frame.interpreted().body->method).holder->keeper;
  return mirror == nullptr ? nullptr : mirror->load();
}

void visit_stack_classes(const Thread& thread, gc::SlotVisitor visit) {
  for (Frame frame = Frame::top(thread); frame.kind() != Frame::Kind::kEnd; frame = frame.caller()) {
    switch (frame.kind()) {
      case Frame::Kind::kInterpreted: visit_holder(*frame.interpreted().body->method, visit); break;
      case Frame::Kind::kCompiled: visit_compiled_frame(frame.code(), frame.safepoint(), visit); break;
      case Frame::Kind::kNative: visit_holder(frame.native_method(), visit); break;
      default: break;
    }
  }
}

void visit_code_roots(FunctionRef<bool(gc::Slot&)> is_marked, gc::SlotVisitor visit) {
  for_each_code([&](CompiledCode& code) {
    code.roots.for_each([&](gc::Slot& root) {
      if (is_marked(root)) return;
      code.holds_dead_objects = true;
      visit(root);
    });
  });
}

SweptCode sweep_code(gc::Pauser pause) {
  std::vector<CompiledCode*> retired = registered_code();
  if (is_code_cache_full()) evict(retired);
  std::erase_if(retired, [](CompiledCode* code) {
    if (code->holds_dead_objects && !code->is_abandoned) code->retire();
    return !code->is_retired();
  });
  if (retired.empty()) return {};
  find_frames(retired);

  SweptCode swept;
  std::vector<CompiledCode*> to_invalidate;
  for (CompiledCode* code : retired) {
    const bool is_newly_abandoned = code->holds_dead_objects && !code->is_abandoned;
    swept.released_roots |= is_newly_abandoned;
    if (!code->has_frames) swept.unused.push_back(code);
    if (code->has_frames && is_newly_abandoned) to_invalidate.push_back(code);
  }
  invalidate_frames(to_invalidate, pause);
  for (CompiledCode* code : to_invalidate) code->is_abandoned = true;
  for (CompiledCode* code : swept.unused) code->is_abandoned = true;
  forget_abandoned_code();
  unregister_code([](const CompiledCode* code) { return code->is_abandoned && !code->has_frames; });
  return swept;
}

}  // namespace godwit::vm

#include "vm/threads/collector_runtime.h"

#include <optional>

#include "vm/classes/unloading/unloading.h"
#include "vm/code/compiled/code_sweeper.h"
#include "vm/hooks.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"
#include "vm/threads/safepoint.h"

namespace godwit::vm {
namespace {

constinit KnownField<std::int64_t> soft_clock{"java/lang/ref/SoftReference", "clock"};

std::uint32_t offset_of(std::string_view class_name, std::string_view name) {
  return KnownFieldBase(class_name, name).field().offset;
}

class CollectorRuntime final : public gc::Runtime {
 public:
  void pause(FunctionRef<void()> work) override {
    pause_all([&] {
      publish([] { return CollectorPausing{true}; });
      work();
      publish([] { return CollectorPausing{false}; });
    });
  }

  void handshake(FunctionRef<void(gc::Mutator&)> work) override {
    handshake_all([&](Thread& thread) { work(thread); });
  }

  void visit_stack(gc::Mutator& mutator, FunctionRef<void(Object*&)> visit) override {
    static_cast<Thread&>(mutator).visit_roots(visit);
  }

  void block(FunctionRef<void()> wait) override {
    std::optional<BlockedScope> blocked;
    if (const Thread* self = Thread::current_or_null(); self != nullptr && !self->is_safe()) blocked.emplace();
    wait();
  }

  const gc::ReferenceLayout& reference_layout() override { return layout_; }

  void advance_soft_clock(std::int64_t millis) override { soft_clock.set(nullptr, millis); }

  bool may_unload() override { return !ClassesHeld::by_anyone(); }

  void visit_stack_classes(gc::Mutator& mutator, gc::SlotVisitor visit) override {
    vm::visit_stack_classes(static_cast<Thread&>(mutator), visit);
  }

  void visit_owned_roots(Object& owner, gc::SlotVisitor visit) override { vm::visit_owned_roots(owner, visit); }

  void visit_code_roots(FunctionRef<bool(gc::Slot&)> is_marked, gc::SlotVisitor visit) override {
    vm::visit_code_roots(is_marked, visit);
  }

  bool unload(gc::Pauser pause) override { return unload_classes_and_code(pause); }

  /// The collector's threads cannot load classes, so all that they will ask for is looked up here.
  void find_fields() {
    constexpr std::string_view kReference = "java/lang/ref/Reference";
    layout_ = {.referent = offset_of(kReference, "referent"),
               .discovered = offset_of(kReference, "discovered"),
               .next = offset_of(kReference, "next"),
               .soft_timestamp = offset_of("java/lang/ref/SoftReference", "timestamp")};
    GW_CHECK(layout_.referent == gc::kReferentOffset);
    advance_soft_clock(monotonic_now() / kNanosPerMilli);
  }

 private:
  gc::ReferenceLayout layout_;
};

CollectorRuntime runtime;

}  // namespace

gc::Runtime& collector_runtime() { return runtime; }

void start_collector() {
  runtime.find_fields();
  heap().start();
}

}  // namespace godwit::vm

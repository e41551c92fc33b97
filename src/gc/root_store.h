// Slots outside the heap, at addresses that never change: static fields, constants, JNI references, interned strings.
#pragma once

#include <memory>

#include "base/function_ref.h"
#include "gc/slot.h"

namespace godwit::gc {

/// Any mutator may use a store at any time. No method reaches a safepoint, and its lock is a leaf.
class RootStore : Pinned {
 public:
  RootStore();
  ~RootStore();

  Slot* allocate(Object* value);
  void release(Slot* slot);
  /// The same without keeping its object alive for the running cycle. The caller need not be a mutator.
  void release_weak(Slot* slot);

  /// Visits every slot, with no lock held. Those not in use hold null.
  void for_each_chunk(FunctionRef<void(std::span<Slot>)> visit);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace godwit::gc

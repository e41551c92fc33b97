// One sampled allocation.
#pragma once

#include "jfr/leaks/saved_stack.h"
#include "vm/objects/allocation.h"
#include "vm/threads/thread.h"

namespace godwit::jfr {

struct Sample : Pinned {
  explicit Sample(vm::Object* sampled) : object(vm::heap().weak_roots().allocate(sampled)) {}
  ~Sample() { vm::heap().weak_roots().release_weak(object); }

  gc::Slot* const object;  // Minor cycles clear it too.
  const Nanos time = monotonic_now();
  std::size_t size = 0;
  std::size_t heap_used = 0;  // At the end of the last cycle before it.
  std::shared_ptr<const vm::ThreadIdentity> thread;
  SavedStack stack;
};

}  // namespace godwit::jfr

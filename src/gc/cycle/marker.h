// Finds every object of the condemned regions that was reachable when marking began: a snapshot at the beginning.
//
// Each mutator hands over its stack before it goes on, and from then on the values that it overwrites and the referents
// that it loads weakly. Objects allocated meanwhile are in regions that are not condemned. On its way the marker heals
// every slot, which is what lets the previous forwardings go, and rebuilds the remembered set.
#pragma once

#include "gc/cycle/reference_processor.h"

namespace godwit::gc {

class Marker {
 public:
  Marker(HeapState& heap, Runtime& runtime, ReferenceProcessor& references, unsigned workers)
      : heap_(heap), runtime_(runtime), references_(references), workers_(workers) {}

  void mark_from_roots(bool keeps_all_classes);
  /// Compiled code comes last, so that the runtime can tell which of it is all that keeps something alive.
  void mark_from_code();
  /// Goes on until mutators have nothing to add, as far as one can tell without stopping them.
  void finish();

 private:
  void flush_mutators();
  void mark_from_mutators();

  HeapState& heap_;
  Runtime& runtime_;
  ReferenceProcessor& references_;
  const unsigned workers_;
};

}  // namespace godwit::gc

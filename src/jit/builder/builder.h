// From register code to a graph, in one forward pass that inlines, folds and drops repeated work as it goes.
//
// A callee is read with what is known about its arguments, so a constant method handle or an exact receiver type folds
// all the way down. The pass follows the interpreter's profile: what never ran is not compiled, but becomes an exit to
// the interpreter.
#pragma once

#include <memory>

#include "jit/graph/graph.h"

namespace godwit::jit {

struct BuildRequest {
  vm::Body* body;
  OpIndex osr_entry;
  /// If false, the code has no exit that would make it be compiled again.
  bool speculates;
  bool may_poll;
};

/// Throws Bailout. The graph's handles belong to the caller's scope.
std::unique_ptr<Graph> build_graph(const BuildRequest& request);

}  // namespace godwit::jit

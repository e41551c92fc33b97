// Removes the allocation of objects that never leave the compiled code, such as iterators, lambdas and varargs arrays.
//
// Each field of such an object becomes a value of its own, with phis where paths meet. A node whose state names the
// object gets a Snapshot of those values, from which the object is made if the frame ever leaves for the interpreter.
#pragma once

#include "jit/graph/graph.h"

namespace godwit::jit {

/// The graph has no dead or replaced nodes before, and may have both after. Returns whether it removed anything.
/// An object that is stored in another counts as escaping, so it takes a further call to remove it.
bool remove_allocations(Graph& graph);

}  // namespace godwit::jit

// The passes between the builder and the code writer. Each is linear in the graph.
#pragma once

#include "jit/graph/graph.h"

namespace godwit::jit {

/// Drops needless phis, range checks and nodes, and lays the blocks out.
void clean_up(Graph& graph);

}  // namespace godwit::jit

// Under -XX:+CountInvocations, makes one addition do for many.
//
// A Count is put off for as long as control has one way to where it is and meets no safepoint, and those that are put
// off together become one joint counter. An exit on the way notes what is owed, and deoptimisation pays it.
#pragma once

#include "jit/graph/graph.h"

namespace godwit::jit {

/// After every pass that drops or adds nodes.
void merge_counts(Graph& graph);

}  // namespace godwit::jit

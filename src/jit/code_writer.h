// From a graph to machine code: a loop over the templates.
#pragma once

#include <string>

#include "jit/graph/graph.h"

namespace godwit::jit {

/// Fills in the code's place and tables. Appends the instructions to `listing` unless that is null. Throws Bailout.
void write_code(Graph& graph, vm::CompiledCode& code, std::string* listing);

}  // namespace godwit::jit

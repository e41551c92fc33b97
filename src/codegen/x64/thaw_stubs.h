// The code that puts a continuation's frames back on the stack.
#pragma once

namespace godwit::codegen {

/// Sets their share of vm::entry_points(). Only a program that uses continuations pays for this.
void generate_thaw_stubs();

}  // namespace godwit::codegen

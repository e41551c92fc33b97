// The code that puts a continuation's frames back on the stack.
#pragma once

namespace godwit::codegen {

/// Sets their share of vm::entry_points(). At start-up, since the code cache may be full at their first use.
void generate_thaw_stubs();

}  // namespace godwit::codegen

// The pieces of machine code that join Java code to C++, shared by both tiers.
#pragma once

#include "codegen/vm_calls.h"
#include "codegen/x64/assembler.h"

namespace godwit::codegen {

struct Stubs {
  /// Runs the VmFunction in rax and returns its result there. It keeps every other register, where the collector and
  /// deoptimisation can find it. It does not return if the function asks for a Transfer.
  Address call_vm;
  /// Each runs one Leaf, leaves its result in `vm_argument(0)` and keeps every register but the flags.
  std::array<Address, kLeafCount> leaves;
  /// Runs the vm::Routine's function that is in rax, on Java's argument registers. It keeps kKeptByRoutines.
  Address call_routine;
  /// Reaches the vm::Probe in rax, with its values in the argument registers. Like a Java call, it keeps no register.
  Address probe;

  /// Called from an exit of compiled code.
  Address deoptimize;

  // These are entered as methods are.
  Address select_and_call;
  Address throw_stack_overflow;
  Address new_multi_array;  // With the array class in place of a Method*.
};

const Stubs& stubs();

/// Also sets their share of vm::entry_points().
void generate_stubs();

inline void call_leaf(Assembler& as, Leaf leaf) { as.call_code(stubs().leaves[static_cast<std::size_t>(leaf)]); }

/// For installed code whose tags are the depths of vm::note_frameless_code, and end in an unknown one.
void note_depths(const Assembler& as);

void load_argument_registers(Assembler& as);

/// Pops a vm::SavedRegisters.
void restore_registers(Assembler& as);

}  // namespace godwit::codegen

// The families of templates, and what they share. Each `emit_` function returns false for an operation of another
// family.
#pragma once

#include "codegen/x64/emitter.h"
#include "codegen/x64/stubs.h"

namespace godwit::codegen {

namespace Inst = x86::Inst;  // NOLINT(readability-identifier-naming): asmjit's own name.
using vm::Opcode;
using vm::Type;
using x86::eax;
using x86::ecx;
using x86::edx;
using x86::rax;
using x86::rcx;
using x86::rdx;
using x86::rsp;
using Cold = Assembler::Cold;

bool emit_integer_operation(Emitter& e);
bool emit_floating_operation(Emitter& e);
bool emit_memory_operation(Emitter& e);
bool emit_object_operation(Emitter& e);
bool emit_control_operation(Emitter& e);

void check_null(Emitter& e, const Gp& object);

/// Falls through if the class in rax is a subtype of `super`, an immediate or rcx. Uses rax and rdx.
void test_subtype(Assembler& as, const Operand& super, const Label& otherwise);

/// Falls through with rax just past the ItableEntry for `interface`, if the class in rax has one. `interface` is an
/// immediate or a register, and `scratch` is a third.
void find_itable_entry(Assembler& as, const Operand& interface, const Gp& scratch, const Label& missing);

/// What `Emitter::link` gave, if the compiler knows it.
template <typename T>
T* known(const Operand& link) {
  return link.isImm() ? pointer_to<T>(link.as<Imm>().valueAs<Address>()) : nullptr;
}

inline void load_class(Assembler& as, const Gp& target, const Gp& object) {
  as.mov(target.r32(), int_at(object, offsetof(gc::Object, shape_address)));
}

}  // namespace godwit::codegen

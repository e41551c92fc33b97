// What each register is for.
#pragma once

#include <asmjit/x86.h>

#include <array>

#include "vm/classfile/type.h"
#include "vm/threads/thread.h"

namespace godwit::codegen {

namespace x86 = asmjit::x86;
using asmjit::Imm;
using asmjit::Label;
using asmjit::Operand;
using x86::CondCode;
using x86::Gp;
using x86::Mem;
using x86::Xmm;

/// The one register that survives a call.
inline constexpr x86::Gpq kThread = x86::r15;

/// Templates use rax, rcx, rdx and this one as they please: none of them ever holds a Java value between operations.
/// rax also carries the Method* into a call, and the result out of it.
inline constexpr Xmm kScratchXmm = x86::xmm15;

inline constexpr std::array<x86::Gpq, vm::kRegisterArguments> kArgumentRegisters{x86::rdi, x86::rsi, x86::r8,
                                                                                 x86::r9,  x86::r10, x86::r11};

/// What a C function keeps, besides the thread.
inline constexpr std::array kKeptByRoutines{x86::rbx, x86::rbp, x86::r12, x86::r13, x86::r14};

/// The part of a register that a value of this type fills.
inline Gp sized(const Gp& reg, vm::Type type) { return vm::size_shift_of(type) == 3 ? Gp(reg.r64()) : Gp(reg.r32()); }

inline Mem word_at(const Gp& base, std::size_t offset) {
  return x86::qword_ptr(base, static_cast<std::int32_t>(offset));
}
inline Mem int_at(const Gp& base, std::size_t offset) {
  return x86::dword_ptr(base, static_cast<std::int32_t>(offset));
}
inline Mem byte_at(const Gp& base, std::size_t offset) {
  return x86::byte_ptr(base, static_cast<std::int32_t>(offset));
}

inline Mem with_size(Mem place, std::uint32_t bytes) {
  place.setSize(bytes);
  return place;
}

/// A word of the current vm::Thread.
#define GW_THREAD(member) ::godwit::codegen::word_at(::godwit::codegen::kThread, offsetof(::godwit::vm::Thread, member))

inline Mem buffered_argument(std::size_t index) {
  return word_at(kThread, offsetof(vm::Thread, arguments) + index * kWordSize);
}

inline Mem vm_argument(std::size_t index) {
  return word_at(kThread, offsetof(vm::Thread, frames.vm_arguments) + index * kWordSize);
}

}  // namespace godwit::codegen

// Register code: the one form of a method from which both tiers, the collector and the stack walker work.
//
// It is a list of typed three-address operations on frame slots. The operand stack, `wide`, `jsr` and the locking of
// synchronized methods all end in the translator. A slot holds one value of any type, as value.h describes; the
// arguments come first. Register code is immutable plain data: what changes as it runs is in a Body.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <string>

#include "base/bits.h"
#include "base/function_ref.h"
#include "vm/classfile/class_file.h"
#include "vm/code/opcodes.h"

namespace godwit::vm {

using Slot = std::uint16_t;
using OpIndex = std::uint32_t;

enum class Form : std::uint8_t {
  kSlots,
  /// The second input is a constant: the immediate, or in a branch, `inputs[1]` as a signed number.
  kImmediate,
  /// The inputs are the `inputs[1]` slots that start at `inputs[0]`.
  kRange,
};

struct Op {
  static constexpr int kInlineInputs = 4;
  static constexpr int kForwardedInputs = 3;

  // These 16 bits pick the interpreter's handler.
  Opcode code;
  Type type : 4;
  Form form : 2;
  /// The input, counted from 1, that is the latest result and so is still in one of the interpreter's registers; or 0.
  std::uint8_t forwarded : 2;
  /// A call that has no result names a slot that nothing reads.
  Slot result;
  /// Where its Site or BranchProfile is, in bytes from the start of the Body.
  std::uint32_t site;
  /// The last two double as the immediate, and all four as the bits of a Const.
  std::array<Slot, kInlineInputs> inputs;

  bool has(Trait trait) const { return about(code).has(trait); }
  Type result_type() const { return vm::result_type(code, type); }

  /// For a jump, the distance in bytes.
  std::int32_t immediate() const { return static_cast<std::int32_t>(constant() >> 32U); }
  void set_immediate(std::int32_t value) {
    inputs[2] = static_cast<Slot>(value);
    inputs[3] = static_cast<Slot>(value >> 16);
  }
  Word constant() const { return std::bit_cast<Word>(inputs); }
  /// For Form::kImmediate.
  std::int32_t second_input() const { return has(Trait::kJumps) ? static_cast<std::int16_t>(inputs[1]) : immediate(); }
};

static_assert(sizeof(Op) == 16);

/// Whether the interpreter's handler has such a value in a vector register.
constexpr bool uses_vector(Opcode code, Type value) { return is_floating(value) && !about(code).has(Trait::kAnyType); }

/// What only linking, analysis and stack traces need to know about an operation.
struct Origin {
  std::uint16_t bci;
  PoolIndex pool_index;
  /// For a list of inputs: where its types start in `RegisterCode::list_types`. They end at a kVoid.
  std::uint32_t list;
};

/// Covers the operations from `start` up to `end`. Its target is a Catch.
struct Handler {
  OpIndex start;
  OpIndex end;
  OpIndex target;
  PoolIndex catch_type;
  /// The translator's own handlers catch everything and throw it again.
  enum class Purpose : std::uint8_t { kBytecode, kProbe, kUnlock } purpose = Purpose::kBytecode;

  bool covers(OpIndex index) const { return index >= start && index < end; }
};

/// Slots that stay live from the time that they are written, whether or not they will be read.
struct KeptSlots {
  std::uint32_t count = 0;  // From slot 0 on.
  std::span<const Type> arguments;
};

struct RegisterCode {
  std::span<const Op> ops;
  std::span<const Origin> origins;
  std::span<const Type> list_types;
  std::span<const Handler> handlers;  // In the order in which they are tried.
  std::uint32_t slot_count;
  std::uint32_t site_bytes;
  KeptSlots kept{};

  OpIndex index_of(const Op* op) const { return static_cast<OpIndex>(op - ops.data()); }
  OpIndex target_of(OpIndex jump) const { return jump + ops[jump].immediate() / static_cast<int>(sizeof(Op)); }

  /// In order. An immediate is no slot, and is left out.
  void for_each_input(OpIndex index, FunctionRef<void(Slot, Type)> visit) const;
  /// Where control can go without an exception.
  void for_each_successor(OpIndex index, FunctionRef<void(OpIndex)> visit) const;
  void for_each_handler(OpIndex index, FunctionRef<void(OpIndex)> visit) const;

  /// The same, in memory that `allocate` gives.
  RegisterCode copied(FunctionRef<void*(std::size_t)> allocate) const;

  /// One line for each operation.
  std::string listing() const;
};

/// The slot of a local variable. It differs from the variable's number because an argument takes one slot, however
/// wide.
Slot slot_of_local(const MethodInfo& method, int local);

}  // namespace godwit::vm

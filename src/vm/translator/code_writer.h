// Register code while it is being written.
#pragma once

#include <string_view>
#include <vector>

#include "vm/classfile/bytecode.h"
#include "vm/code/register_code.h"
#include "vm/counters/invocations.h"
#include "vm/probes/probe.h"

namespace godwit::vm {

/// Thrown for bytecode that was not verified and makes no sense, or that is past one of the translator's limits.
struct MalformedCode {
  std::string_view reason;
};

inline void require(bool condition, std::string_view reason) {
  if (!condition) throw MalformedCode{reason};
}

class CodeWriter {
 public:
  /// The operations that follow come from this instruction.
  void set_bci(Bci bci) { bci_ = static_cast<std::uint16_t>(bci); }
  /// The code has these slots, and whichever others it writes.
  void reserve_slots(std::uint32_t count) { reserved_slots_ = count; }

  /// Gives the operation a site if it needs one. The reference is valid until the next operation.
  Op& emit(Opcode code, Type type, PoolIndex pool_index = 0);
  Op& emit_with_list(Opcode code, Type type, std::span<const Type> input_types, PoolIndex pool_index = 0);
  Op& emit_probe(const Probe& probe, Type type, std::span<const Type> input_types);
  /// Both write nothing unless invocations are counted.
  void count_call(const Method* method);
  void count_back_edge() { emit_count(Counted::kBackEdges); }
  void add_handler(const Handler& handler) { handlers_.push_back(handler); }
  void set_target(OpIndex jump, OpIndex target);

  /// Changes every constant pool index that has been written.
  void map_constants(std::span<const PoolIndex> map);

  OpIndex size() const { return static_cast<OpIndex>(ops_.size()); }
  Op& last() { return ops_.back(); }

  /// Each belongs in the Body, right behind the site of its operation.
  const std::vector<std::pair<OpIndex, Probe>>& probes() const { return probes_; }

  /// A view of this writer's memory.
  RegisterCode finish();

 private:
  void forward_results(const RegisterCode& code);
  void emit_count(Counted what);

  const Method* counted_ = nullptr;
  std::vector<Op> ops_;
  std::vector<Origin> origins_;
  std::vector<Type> list_types_;
  std::vector<Handler> handlers_;
  std::vector<std::pair<OpIndex, Probe>> probes_;
  std::uint32_t reserved_slots_ = 0;
  std::uint32_t site_bytes_ = 0;
  std::uint16_t bci_ = 0;
};

}  // namespace godwit::vm

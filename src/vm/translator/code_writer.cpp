#include "vm/translator/code_writer.h"

#include "vm/code/body.h"

namespace godwit::vm {
namespace {

/// Only copies of subroutines can come near this.
constexpr OpIndex kMostOps = 1'000'000;

}  // namespace

Op& CodeWriter::emit(Opcode code, Type type, PoolIndex pool_index) {
  require(size() < kMostOps, "its subroutines expand to more than a million operations");
  Op op{.code = code, .type = type, .form = Form::kSlots, .forwarded = 0, .result = 0, .site = 0, .inputs = {}};
  if (op.has(Trait::kLinks) || op.has(Trait::kCounts)) {
    op.site = sizeof(Body) + site_bytes_;
    site_bytes_ += op.has(Trait::kLinks) ? sizeof(Site) : sizeof(BranchProfile);
  }
  origins_.push_back({bci_, pool_index, 0});
  return ops_.emplace_back(op);
}

Op& CodeWriter::emit_with_list(Opcode code, Type type, std::span<const Type> input_types, PoolIndex pool_index) {
  Op& op = emit(code, type, pool_index);
  origins_.back().list = list_types_.size();
  list_types_.insert(list_types_.end(), input_types.begin(), input_types.end());
  list_types_.push_back(Type::kVoid);
  return op;
}

Op& CodeWriter::emit_probe(const Probe& probe, Type type, std::span<const Type> input_types) {
  probes_.emplace_back(size(), probe);
  Op& op = emit_with_list(Opcode::kProbe, type, input_types);
  site_bytes_ += sizeof(Probe);
  return op;
}

void CodeWriter::map_constants(std::span<const PoolIndex> map) {
  for (Origin& origin : origins_) origin.pool_index = map[origin.pool_index];
  for (Handler& handler : handlers_) handler.catch_type = map[handler.catch_type];
}

void CodeWriter::emit_count(Counted what) {
  const CounterId counter = counted_ == nullptr ? CounterId::kNone : counter_of(*counted_, what);
  if (counter != CounterId::kNone) emit(Opcode::kCount, Type::kVoid).set_immediate(static_cast<std::int32_t>(counter));
}

void CodeWriter::count_call(const Method* method) {
  counted_ = method;
  emit_count(Counted::kCalls);
}

void CodeWriter::set_target(OpIndex jump, OpIndex target) {
  ops_[jump].set_immediate(static_cast<std::int32_t>((target - jump) * sizeof(Op)));
}

/// A slot takes several cycles to give back what was just stored, so the interpreter also keeps its latest result in a
/// register. That lasts into the next operation, and on past each branch that tests it.
void CodeWriter::forward_results(const RegisterCode& code) {
  std::vector<bool> is_target(size());
  for (OpIndex index = 0; index < size(); ++index) {
    if (ops_[index].has(Trait::kJumps)) is_target[code.target_of(index)] = true;
  }
  const Op* latest = nullptr;
  for (OpIndex index = 0; index < size(); ++index) {
    Op& op = ops_[index];
    if (latest != nullptr && !is_target[index] && op.form != Form::kRange) {
      const bool is_vector = uses_vector(latest->code, latest->result_type());
      int position = 0;
      code.for_each_input(index, [&](Slot slot, Type type) {
        const bool is_at_hand = slot == latest->result && uses_vector(op.code, type) == is_vector;
        if (++position <= Op::kForwardedInputs && is_at_hand && op.forwarded == 0) op.forwarded = position;
      });
    }
    if (op.has(Trait::kJumps) && op.forwarded != 0) continue;
    // A dormant probe gives no result.
    latest = op.result_type() != Type::kVoid && op.code != Opcode::kProbe ? &op : nullptr;
  }
}

RegisterCode CodeWriter::finish() {
  std::uint32_t slot_count = reserved_slots_;
  for (const Op& op : ops_) slot_count = std::max(slot_count, op.result + 1U);
  const RegisterCode code{ops_, origins_, list_types_, handlers_, slot_count, site_bytes_};
  forward_results(code);
  return code;
}

}  // namespace godwit::vm

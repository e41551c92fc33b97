#include "vm/code/register_code.h"

#include "base/text/format.h"

namespace godwit::vm {

void RegisterCode::for_each_input(OpIndex index, FunctionRef<void(Slot, Type)> visit) const {
  const Op& op = ops[index];
  if (about(op.code).takes_list()) {
    const Type* types = &list_types[origins[index].list];
    for (int i = 0; types[i] != Type::kVoid; ++i) {
      visit(op.form == Form::kRange ? static_cast<Slot>(op.inputs[0] + i) : op.inputs[i], types[i]);
    }
    return;
  }
  const std::string_view letters = about(op.code).inputs;
  const std::size_t count = op.form == Form::kImmediate ? 1 : letters.size();
  for (std::size_t i = 0; i < count; ++i) visit(op.inputs[i], operand_type(letters[i], op.type));
}

void RegisterCode::for_each_successor(OpIndex index, FunctionRef<void(OpIndex)> visit) const {
  const Op& op = ops[index];
  if (!op.has(Trait::kEnds)) visit(index + 1);
  if (op.has(Trait::kJumps)) visit(target_of(index));
  if (op.code == Opcode::kSwitch) {
    for (int i = 0; i <= op.immediate(); ++i) visit(index + 1 + i);
  }
}

void RegisterCode::for_each_handler(OpIndex index, FunctionRef<void(OpIndex)> visit) const {
  if (!ops[index].has(Trait::kThrows)) return;
  for (const Handler& handler : handlers) {
    if (handler.covers(index)) visit(handler.target);
  }
}

RegisterCode RegisterCode::copied(FunctionRef<void*(std::size_t)> allocate) const {
  const auto copy = [&]<typename T>(std::span<const T> source) -> std::span<const T> {
    if (source.empty()) return {};
    T* target = static_cast<T*>(allocate(source.size_bytes()));
    return {target, std::copy(source.begin(), source.end(), target)};
  };
  return {copy(ops), copy(origins), copy(list_types), copy(handlers), slot_count, site_bytes};
}

std::string RegisterCode::listing() const {
  std::string text;
  for (OpIndex index = 0; index < ops.size(); ++index) {
    const Op& op = ops[index];
    text += format("{:>3} @{:<3} ", index, origins[index].bci);
    if (op.result_type() != Type::kVoid) text += format("s{} = ", op.result);
    text += about(op.code).name;
    if (op.type != Type::kVoid) text += format(".{}", letter_of(op.type));
    for_each_input(index, [&](Slot slot, Type /*type*/) { text += format(" s{}", slot); });
    if (op.form == Form::kImmediate) text += format(" {}", op.second_input());
    if (op.code == Opcode::kConst) text += format(" {:#x}", op.constant());
    if (origins[index].pool_index != 0) text += format(" #{}", origins[index].pool_index);
    if (op.has(Trait::kJumps)) text += format(" -> {}", target_of(index));
    text += '\n';
  }
  for (const Handler& handler : handlers) {
    text += format("catch #{} in {}..{} -> {}\n", handler.catch_type, handler.start, handler.end - 1, handler.target);
  }
  return text;
}

Slot slot_of_local(const MethodInfo& method, int local) {
  int next_local = 0;
  int wide_so_far = 0;
  for (const Type type : method.arguments) {
    if (local == next_local++) return static_cast<Slot>(local - wide_so_far);
    if (!is_wide(type)) continue;
    // The second halves of wide arguments, which a method may reuse as variables, follow the arguments.
    if (local == next_local++) return static_cast<Slot>(method.arguments.size() + wide_so_far);
    ++wide_so_far;
  }
  return static_cast<Slot>(local);
}

}  // namespace godwit::vm

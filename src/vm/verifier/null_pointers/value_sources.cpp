#include "vm/verifier/null_pointers/value_sources.h"

#include <algorithm>
#include <map>

#include "vm/classfile/descriptor.h"
#include "vm/verifier/stack_shapes.h"

namespace godwit::vm::verifier {
namespace {

using enum Bytecode;

int slots_of(char letter) {
  if (letter == 'V') return 0;
  return is_wide(type_of(letter)) ? 2 : 1;
}

struct SlotCounts {
  int taken = 0;
  int left = 0;
};

SlotCounts count_member_slots(Bytecode code, std::string_view descriptor) {
  const bool has_receiver = code != kGetstatic && code != kPutstatic && code != kInvokestatic && code != kInvokedynamic;
  SlotCounts counts{.taken = has_receiver ? 1 : 0};
  const auto take = [&](std::string_view operand) { counts.taken += slots_of(operand.front()); };
  if (code == kPutstatic || code == kPutfield) {
    take(descriptor);
  } else {
    counts.left = slots_of((descriptor.starts_with('(') ? for_each_parameter(descriptor, take) : descriptor).front());
  }
  return counts;
}

SlotCounts count_slots(const Instruction& instruction, const ConstantPool& pool) {
  const Bytecode code = instruction.code;
  if (code == kLdc || code == kLdc2W) return {0, code == kLdc ? 1 : 2};
  if (code == kMultianewarray) return {instruction.extra, 1};
  if (Shuffle::includes(code)) return {Shuffle(code).moved() + Shuffle(code).passed()};
  if (code >= kGetstatic && code <= kInvokedynamic) {
    const Tag tag = pool.tag(instruction.operand);
    if (tag != Tag::kInvokeDynamic && (tag < Tag::kFieldRef || tag > Tag::kInterfaceMethodRef)) return {};
    return count_member_slots(code, pool.name_and_type_of(instruction.operand).descriptor);
  }
  SlotCounts counts;
  for (const char letter : shape_of(code).operands) counts.taken += slots_of(letter);
  for (const char letter : shape_of(code).result) counts.left += slots_of(letter);
  return counts;
}

class SourceFinder {
 public:
  SourceFinder(const Code& code, const ConstantPool& pool)
      : code_(code), pool_(pool), sources_(code.bytecode.size()), visited_(code.bytecode.size()) {}

  std::vector<Sources> find() && {
    arrive(0, {});
    for (const ExceptionHandler& handler : code_.handlers) arrive(handler.handler, {.stack = {kUnknownSource}});
    while (!pending_.empty()) {
      auto next = pending_.extract(pending_.begin());
      visit(next.key(), std::move(next.mapped()));
    }
    return std::move(sources_);
  }

 private:
  struct State {
    std::vector<Bci> stack{};
    std::bitset<64> written{};
  };

  /// The lowest index is visited first, so only backward jumps arrive too late to count.
  void arrive(Bci target, State state) {
    if (static_cast<std::size_t>(target) >= visited_.size() || visited_[target]) return;
    if (const auto earlier = pending_.find(target); earlier != pending_.end()) {
      state.written |= earlier->second.written;
      const std::vector<Bci>& other = earlier->second.stack;
      for (std::size_t i = 0; i < state.stack.size(); ++i) {
        if (i >= other.size() || state.stack[i] != other[i]) state.stack[i] = kUnknownSource;
      }
    }
    pending_[target] = std::move(state);
  }

  void visit(Bci bci, State state) {
    visited_[bci] = true;
    const std::optional<Instruction> instruction = decode(code_.bytecode, bci);
    if (!instruction || !step(*instruction, state)) return;
    if (instruction->is_branch() || instruction->is_switch()) arrive(instruction->operand, state);
    if (instruction->is_switch()) {
      for_each_case(code_.bytecode, *instruction, [&](std::int32_t /*key*/, Bci target) { arrive(target, state); });
    }
    if (instruction->code == kJsr) state.stack.pop_back();
    if (instruction->falls_through() || instruction->code == kJsr) arrive(instruction->next, std::move(state));
  }

  /// False if the stack is too low.
  bool step(const Instruction& instruction, State& state) {
    std::vector<Bci>& stack = state.stack;
    const auto [taken, left] = count_slots(instruction, pool_);
    if (taken > std::ssize(stack)) return false;
    const std::span<const Bci> operands = std::span(stack).last(taken);
    sources_[instruction.bci] = {taken > 0 ? operands[0] : kUnknownSource, taken > 1 ? operands[1] : kUnknownSource,
                                 state.written};

    if (instruction.code >= kIstore && instruction.code <= kAstore) {
      for (int i = instruction.operand; i < instruction.operand + taken; ++i) {
        if (static_cast<std::size_t>(i) < state.written.size()) state.written.set(i);
      }
    }
    if (Shuffle::includes(instruction.code)) {
      Shuffle(instruction.code).apply(stack);
    } else if (instruction.code != kCheckcast) {
      stack.resize(stack.size() - taken);
      stack.insert(stack.end(), left, instruction.bci);
    }
    return true;
  }

  const Code& code_;
  const ConstantPool& pool_;
  std::vector<Sources> sources_;
  std::vector<bool> visited_;
  std::map<Bci, State> pending_;
};

}  // namespace

std::vector<Sources> find_value_sources(const Code& code, const ConstantPool& pool) {
  return SourceFinder(code, pool).find();
}

}  // namespace godwit::vm::verifier

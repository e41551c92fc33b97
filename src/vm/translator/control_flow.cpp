#include "vm/translator/control_flow.h"

namespace godwit::vm {
namespace {

bool covers(const ExceptionHandler& handler, Bci bci) { return bci >= handler.start && bci < handler.end; }

}  // namespace

ControlFlow::ControlFlow(const Code& code, CodeWriter& writer, OperandStack& stack, ProbeWriter& probes)
    : code_(code),
      writer_(writer),
      stack_(stack),
      probes_(probes),
      marks_(code.bytecode.size() + 1),
      coverage_(code.handlers.size()) {
  mark_blocks();
}

void ControlFlow::mark(Bci bci, std::uint8_t marks) {
  require(bci >= 0 && bci < std::ssize(marks_), "it jumps outside its code");
  marks_[bci] |= marks;
}

void ControlFlow::mark_blocks() {
  for (Bci bci = 0; bci < std::ssize(code_.bytecode);) {
    const std::optional<Instruction> instruction = decode(code_.bytecode, bci);
    require(instruction.has_value(), "it has a malformed instruction");
    const auto mark_target = [&](Bci target) { mark(target, target <= bci ? kStart | kLoop : kStart); };
    if (instruction->is_branch() || instruction->is_switch()) mark_target(instruction->operand);
    if (instruction->is_switch()) {
      for_each_case(code_.bytecode, *instruction, [&](std::int32_t /*key*/, Bci target) { mark_target(target); });
    }
    bci = instruction->next;
  }
  for (const ExceptionHandler& handler : code_.handlers) {
    for (const Bci bci : {handler.start, handler.end, handler.handler}) mark(bci, kStart);
  }
}

ControlFlow::Block& ControlFlow::reach(const Key& key) {
  // Code that nobody has verified may jump into an instruction, and find there a jump that `mark_blocks` never saw.
  mark(key.bci, 0);
  const auto [place, is_new] = blocks_.try_emplace(key);
  if (is_new) {
    if (key.is_code) place->second.stack = stack_.shape();
    place->second.returns = returns_;
    waiting_.insert(key);
  }
  require(!key.is_code || place->second.stack.size() == stack_.size(), "its stack has two heights at one place");
  return place->second;
}

void ControlFlow::add_jump(const Key& key) { jumps_.emplace_back(writer_.size() - 1, &reach(key)); }

void ControlFlow::jump_to(Bci target) {
  add_jump({subroutine_, target});
  if (is_behind(target) && counts_invocations()) detours_.push_back({writer_.size() - 1, {subroutine_, target}});
}

void ControlFlow::go_on_at(Bci target) {
  if (is_behind(target)) writer_.count_back_edge();
  go_on({subroutine_, target});
}

void ControlFlow::go_on(const Key& key) {
  // Skipping over a block that waits would move it out of line, and an `else` is as likely as its `then`.
  if (!reach(key).start && *waiting_.begin() == key) {
    follower_ = key;
  } else {
    writer_.emit(Opcode::kGoto, Type::kVoid);
    add_jump(key);
  }
}

std::optional<Bci> ControlFlow::start_next_block() {
  cover_finished_block();
  if (waiting_.empty()) return std::nullopt;
  const Key key = std::exchange(follower_, std::nullopt).value_or(*waiting_.begin());
  waiting_.erase(key);
  Block& block = blocks_[key];
  block.start = block_start_ = writer_.size();
  subroutine_ = key.subroutine;
  returns_ = block.returns;
  stack_.restart(block.stack);
  writer_.set_bci(key.bci);
  if (!key.is_code) {
    Op& op = writer_.emit(Opcode::kCatch, Type::kVoid);
    op.result = stack_.push_result(Type::kRef);
    probes_.write_catches(stack_, key.bci);
    go_on_at(key.bci);
    return start_next_block();
  }
  block_bci_ = key.bci;
  if ((marks_[key.bci] & kLoop) != 0) writer_.emit(Opcode::kLoop, Type::kVoid);
  return key.bci;
}

void ControlFlow::cover_finished_block() {
  const std::optional<Bci> bci = std::exchange(block_bci_, std::nullopt);
  if (!bci || block_start_ == writer_.size()) return;
  returns_ = blocks_[{subroutine_, *bci}].returns;  // A handler can rely only on what the block began with.
  for (std::size_t i = 0; i < code_.handlers.size(); ++i) {
    const ExceptionHandler& handler = code_.handlers[i];
    if (!covers(handler, *bci)) continue;
    // A handler that also covers the call of a subroutine is outside that subroutine.
    int subroutine = subroutine_;
    while (subroutine != 0 && covers(handler, subroutines_[subroutine].jsr.bci)) {
      subroutine = subroutines_[subroutine].caller;
    }
    const Block* target = &reach({subroutine, handler.handler, false});
    std::vector<Coverage>& runs = coverage_[i];
    if (!runs.empty() && runs.back().end == block_start_ && runs.back().target == target) {
      runs.back().end = writer_.size();
    } else {
      runs.push_back({block_start_, writer_.size(), target});
    }
  }
}

void ControlFlow::call_subroutine(const Instruction& jsr) {
  // A subroutine cannot call itself. If it is in the chain, control left it by a jump.
  int caller = subroutine_;
  for (int each = subroutine_; each != 0; each = subroutines_[each].caller) {
    if (subroutines_[each].jsr.operand == jsr.operand) caller = subroutines_[each].caller;
  }
  int callee = 1;
  const auto is_this_call = [&](const Subroutine& each) { return each.caller == caller && each.jsr.bci == jsr.bci; };
  while (callee < std::ssize(subroutines_) && !is_this_call(subroutines_[callee])) ++callee;
  if (callee == std::ssize(subroutines_)) subroutines_.push_back({caller, jsr});
  require(callee < 10'000, "it has more than 10,000 calls of subroutines");

  stack_.push({.type = Type::kRef, .is_constant = true, .subroutine = callee});
  stack_.settle();
  go_on({callee, jsr.operand});
}

void ControlFlow::return_from_subroutine(Slot slot) {
  int left = returns_.contains(slot) ? subroutine_ : 0;
  while (left != 0 && subroutines_[left].jsr.operand != returns_[slot]) left = subroutines_[left].caller;
  require(left != 0, "it returns from a subroutine that it has not called");
  go_on({subroutines_[left].caller, subroutines_[left].jsr.next});
}

void ControlFlow::finish() {
  for (const auto& [jump, block] : jumps_) writer_.set_target(jump, *block->start);
  for (const auto& [jump, target] : detours_) {
    writer_.set_target(jump, writer_.size());
    writer_.set_bci(target.bci);
    writer_.count_back_edge();
    writer_.emit(Opcode::kGoto, Type::kVoid);
    writer_.set_target(writer_.size() - 1, *blocks_[target].start);
  }
  for (std::size_t i = 0; i < coverage_.size(); ++i) {
    for (const Coverage& run : coverage_[i]) {
      writer_.add_handler({run.start, run.end, *run.target->start, code_.handlers[i].catch_type});
    }
  }
}

}  // namespace godwit::vm

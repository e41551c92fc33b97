#include "vm/verifier/type_inference.h"

#include <algorithm>
#include <map>
#include <set>

#include "vm/verifier/effects.h"

namespace godwit::vm::verifier {
namespace {

using Kind = SlotType::Kind;

/// Frames take memory in proportion to their number times their size, which a small class file can make huge.
constexpr std::size_t kMaxFrameBytes = 256 * kMiB;

/// Sets `known` and returns whether that changed it.
template <typename T>
bool update(T& known, const T& value) {
  return std::exchange(known, value) != value;
}

/// Keeps the subroutines that both paths are in, with the writes of both.
bool merge_subroutines(std::vector<ActiveSubroutine>& known, const std::vector<ActiveSubroutine>& arriving) {
  bool changed = false;
  auto unmatched = arriving.begin();
  for (auto mine = known.begin(); mine != known.end();) {
    const auto theirs = std::ranges::find(unmatched, arriving.end(), mine->entry, &ActiveSubroutine::entry);
    if (theirs == arriving.end()) {
      mine = known.erase(mine);
      changed = true;
      continue;
    }
    for (std::size_t i = 0; i < mine->written.size(); ++i) {
      if (theirs->written[i] && !mine->written[i]) mine->written[i] = changed = true;
    }
    unmatched = theirs + 1;
    ++mine;
  }
  return changed;
}

class TypeInference {
 public:
  explicit TypeInference(MethodCode& method) : method_(method), types_(method.types()) {}

  void infer() {
    arrive(0, TypeFrame::on_entry(method_.arguments()), {});
    while (!pending_.empty()) run_from(pending_.extract(pending_.begin()).value());
  }

 private:
  struct Subroutine {
    std::map<Bci, TypeFrame> callers;  // The frame at each `jsr`, by the index after it.
    std::optional<Bci> ret;
    TypeFrame at_ret;
  };

  void run_from(Bci start) {
    TypeFrame frame = frames_.at(start);
    frame.locals_changed = true;
    for (const Instruction* instruction = method_.at(start);; instruction = method_.at(instruction->next)) {
      run(*instruction, frame);
      if (!instruction->falls_through()) return;
      if (method_.at(instruction->next) == nullptr || method_.is_target(instruction->next)) {
        return arrive(instruction->next, frame, frame.stack);
      }
    }
  }

  void run(const Instruction& instruction, TypeFrame& frame) {
    method_.move_to(instruction.bci);
    if (frame.locals_changed || method_.starts_try_block(instruction.bci)) reach_handlers(instruction.bci, frame);
    apply_effect(method_, instruction, frame);
    // A constructor that throws may have done any part of its work, so its handlers must accept both states.
    if (frame.locals_changed && instruction.code == Bytecode::kInvokespecial) reach_handlers(instruction.bci, frame);
    if (instruction.code == Bytecode::kJsr) return enter_subroutine(instruction, frame);
    if (instruction.code == Bytecode::kRet) return leave_subroutine(instruction, frame);
    method_.for_each_target(instruction, [&](Bci target) { arrive(target, frame, frame.stack); });
  }

  void reach_handlers(Bci bci, TypeFrame& frame) {
    method_.for_each_handler(bci, [&](Bci handler, SlotType caught) {
      if (method_.code().max_stack == 0) reject("the operand stack has no room for an exception");
      arrive(handler, frame, {&caught, 1});
    });
    frame.locals_changed = false;
  }

  /// With `stack` in place of the frame's own.
  void arrive(Bci target, const TypeFrame& frame, std::span<const SlotType> stack) {
    if (method_.at(target) == nullptr) reject("control runs off the end of the code");
    const auto [place, is_first] = frames_.try_emplace(target, frame);
    TypeFrame& known = place->second;
    if (is_first) {
      known.stack.assign(stack.begin(), stack.end());
      account_for(known);
    }
    bool changed = is_first;
    changed |= merge_stack(known.stack, stack, target);
    for (std::size_t i = 0; i < known.locals.size(); ++i) {
      changed |= update(known.locals[i], types_.merge(known.locals[i], frame.local(i)));
    }
    changed |= update(known.this_is_uninitialized, known.this_is_uninitialized || frame.this_is_uninitialized);
    changed |= merge_subroutines(known.subroutines, frame.subroutines);
    if (changed) pending_.insert(target);
  }

  void account_for(const TypeFrame& kept) {
    frame_bytes_ += (kept.locals.size() + kept.stack.size()) * sizeof(SlotType) +
                    kept.subroutines.size() * (sizeof(ActiveSubroutine) + method_.code().max_locals / 8);
    if (frame_bytes_ > kMaxFrameBytes) reject("the method is too complex to verify without stack maps");
  }

  bool merge_stack(std::vector<SlotType>& known, std::span<const SlotType> arriving, Bci target) const {
    if (known.size() != arriving.size()) {
      reject("paths reach bytecode {} with operand stacks of {} and {} slots", target, known.size(), arriving.size());
    }
    bool changed = false;
    for (std::size_t i = 0; i < known.size(); ++i) {
      const SlotType merged = types_.merge(known[i], arriving[i]);
      if (merged == kTop && known[i] != arriving[i]) {
        reject("paths reach bytecode {} with {} and {} in stack slot {}", target, types_.describe(known[i]),
               types_.describe(arriving[i]), i);
      }
      changed |= update(known[i], merged);
    }
    return changed;
  }

  void enter_subroutine(const Instruction& jsr, TypeFrame& frame) {
    const Bci entry = jsr.operand;
    if (std::ranges::contains(frame.subroutines, entry, &ActiveSubroutine::entry)) {
      reject("the subroutine at bytecode {} calls itself", entry);
    }
    // The subroutine could initialise such an object, or make another at the same place, unknown to its caller.
    for (const std::vector<SlotType>* slots : {&frame.locals, &frame.stack}) {
      for (const SlotType type : *slots) {
        if (type.kind == Kind::kUninitialized) frame.replace(type, kTop);
      }
    }
    Subroutine& subroutine = subroutines_[entry];
    if (subroutine.callers.insert_or_assign(jsr.next, frame).second) account_for(frame);
    frame.subroutines.push_back({entry, std::vector<bool>(method_.code().max_locals)});
    arrive(entry, frame, frame.stack);
    if (subroutine.ret) resume_caller(entry, jsr.next);
  }

  void leave_subroutine(const Instruction& ret, const TypeFrame& frame) {
    const SlotType address = frame.local(ret.operand);
    if (address.kind != Kind::kReturnAddress) {
      reject("expected a return address in local variable {} but found {}", ret.operand, types_.describe(address));
    }
    const auto entry = static_cast<Bci>(address.id);
    if (!std::ranges::contains(frame.subroutines, entry, &ActiveSubroutine::entry)) {
      reject("some path to this ret is not in the subroutine at bytecode {}", entry);
    }
    Subroutine& subroutine = subroutines_.at(entry);
    if (subroutine.ret.value_or(ret.bci) != ret.bci) reject("the subroutine at bytecode {} has a second ret", entry);
    subroutine.ret = ret.bci;
    subroutine.at_ret = frame;
    for (const auto& caller : subroutine.callers) resume_caller(entry, caller.first);
  }

  void resume_caller(Bci entry, Bci after_jsr) {
    const Subroutine& subroutine = subroutines_.at(entry);
    const TypeFrame& at_ret = subroutine.at_ret;
    const std::vector<bool>& written = std::ranges::find(at_ret.subroutines, entry, &ActiveSubroutine::entry)->written;
    TypeFrame frame = subroutine.callers.at(after_jsr);
    for (std::size_t i = 0; i < written.size(); ++i) {
      if (written[i]) frame.set_local(i, at_ret.local(i));
    }
    frame.this_is_uninitialized = frame.this_is_uninitialized && at_ret.this_is_uninitialized;
    arrive(after_jsr, frame, at_ret.stack);
  }

  MethodCode& method_;
  TypeSystem& types_;
  std::map<Bci, TypeFrame> frames_;
  std::map<Bci, Subroutine> subroutines_;  // By entry.
  /// Taken lowest first, so that compiled code is mostly seen after all that leads to it.
  std::set<Bci> pending_;
  std::size_t frame_bytes_ = 0;
};

}  // namespace

void infer_types(MethodCode& method) {
  method.check_operands();
  method.check_handlers();
  TypeInference(method).infer();
}

}  // namespace godwit::vm::verifier

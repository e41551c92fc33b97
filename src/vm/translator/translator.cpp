#include "vm/translator/translator.h"

#include <algorithm>
#include <limits>

#include "vm/classfile/descriptor.h"
#include "vm/objects/value.h"
#include "vm/translator/control_flow.h"

namespace godwit::vm {
namespace {

using enum Bytecode;

/// The order in which families of instructions list their types.
constexpr std::array kFamilyTypes{Type::kInt, Type::kLong, Type::kFloat, Type::kDouble,
                                  Type::kRef, Type::kByte, Type::kChar,  Type::kShort};

int distance(Bytecode code, Bytecode first) { return static_cast<int>(code) - static_cast<int>(first); }
bool is_between(Bytecode code, Bytecode first, Bytecode last) { return code >= first && code <= last; }
Opcode offset(Opcode first, int steps) { return static_cast<Opcode>(static_cast<int>(first) + steps); }

/// Whether this is one of the signature-polymorphic methods that Java code links, with an appendix.
bool takes_appendix(std::string_view holder, std::string_view name) {
  if (holder == "java/lang/invoke/MethodHandle") return name == "invoke" || name == "invokeExact";
  if (holder != "java/lang/invoke/VarHandle" || name == "getClass" || name.starts_with("getMethodHandle")) return false;
  return name.starts_with("get") || name.starts_with("set") || name.starts_with("compareAnd") ||
         name.starts_with("weakCompareAnd");
}

class Translator {
 public:
  Translator(const ClassFile& file, const MethodInfo& method, const Probing& probing, CodeWriter& writer)
      : file_(file),
        pool_(file.pool),
        method_(method),
        probed_(probing.method),
        code_(*method.code),
        writer_(writer),
        lock_slot_(code_.max_locals),
        probes_(probing, writer, code_.max_locals + (is_synchronized() ? 1 : 0)),
        slot_count_(probes_.end_of_slots() + code_.max_stack + OperandStack::kSpareSlots),
        stack_(writer, probes_.end_of_slots(), slot_count_),
        flow_(code_, writer, stack_, probes_) {}

  void run() {
    require(slot_count_ <= std::numeric_limits<Slot>::max(), "its variables and stack need more than 65,535 slots");
    writer_.reserve_slots(probes_.end_of_slots());
    writer_.emit(Opcode::kEnter, Type::kVoid);
    writer_.count_call(probed_);
    if (is_synchronized()) lock();
    const OpIndex locked_from = writer_.size();
    probes_.write_entries();
    flow_.go_on_at(0);
    while (const std::optional<Bci> start = flow_.start_next_block()) translate_block(*start);
    flow_.finish();
    probes_.write_unwinds(stack_);
    if (is_synchronized()) unlock_on_exception(locked_from);
  }

 private:
  struct Case {
    std::int32_t key;
    Bci target;
  };

  bool is_synchronized() const { return method_.access.has(Access::kSynchronized); }

  Slot local(std::int32_t index) const {
    require(index < code_.max_locals, "it uses a local variable that it does not have");
    return slot_of_local(method_, index);
  }

  // Synchronized methods.

  void lock() {
    if (method_.access.has(Access::kStatic)) {
      apply(Opcode::kLoadConstant, Type::kVoid, file_.this_class);
    } else {
      stack_.push({.type = Type::kRef, .slot = 0});
    }
    stack_.store(lock_slot_);
    writer_.emit(Opcode::kMonitorEnter, Type::kVoid).inputs = {lock_slot_};
  }

  void unlock() { writer_.emit(Opcode::kMonitorExit, Type::kVoid).inputs = {lock_slot_}; }

  void unlock_on_exception(OpIndex locked_from) {
    writer_.add_handler({locked_from, writer_.size(), writer_.size(), 0, Handler::Purpose::kUnlock});
    stack_.restart({});
    writer_.set_bci(0);
    apply(Opcode::kCatch, Type::kVoid);
    unlock();
    apply(Opcode::kThrow, Type::kVoid);
  }

  // Operations on the stack.

  /// Pops the operation's inputs and pushes its result.
  void apply(Opcode code, Type type, PoolIndex index = 0) {
    const auto inputs = stack_.pop_inputs(about(code).inputs.size());
    Op& op = writer_.emit(code, type, index);
    op.inputs = inputs;
    if (op.result_type() != Type::kVoid)
      op.result = stack_.push_result(about(code).result == "T" ? type : op.result_type());
  }

  /// The constant on top of the stack, if an operation can hold it as a `Narrow`.
  template <typename Narrow>
  std::optional<Narrow> top_constant() const {
    const Operand& top = stack_.peek(0);
    if (!top.is_constant || is_floating(top.type)) return std::nullopt;
    const auto value = top.type == Type::kLong ? from_word<std::int64_t>(top.bits) : from_word<std::int32_t>(top.bits);
    return fits<Narrow>(value) ? std::optional(static_cast<Narrow>(value)) : std::nullopt;
  }

  void apply_binary(Opcode code, Type type) {
    if (about(code).has(Trait::kCommutes) && !is_floating(type) && stack_.peek(1).is_constant) swap();
    const std::optional<std::int32_t> immediate = top_constant<std::int32_t>();
    if (!immediate) return apply(code, type);
    stack_.pop();
    const auto inputs = stack_.pop_inputs(1);
    Op& op = writer_.emit(code, type);
    op.form = Form::kImmediate;
    op.inputs = inputs;
    op.set_immediate(*immediate);
    op.result = stack_.push_result(type);
  }

  void apply_to_list(Opcode code, Type type, std::span<const Type> inputs, PoolIndex index) {
    const bool is_range = inputs.size() > Op::kInlineInputs || code == Opcode::kNewMultiArray;
    const auto slots = is_range
                           ? decltype(Op::inputs){stack_.pop_range(inputs.size()), static_cast<Slot>(inputs.size())}
                           : stack_.pop_inputs(inputs.size());
    Op& op = writer_.emit_with_list(code, promoted(type), inputs, index);
    op.form = is_range ? Form::kRange : Form::kSlots;
    op.inputs = slots;
    const Type result = code == Opcode::kNewMultiArray ? Type::kRef : type;
    op.result = result == Type::kVoid ? stack_.free_slot() : stack_.push_result(result);
  }

  void push_int(std::int32_t value) {
    stack_.push_constant(value == 0 || value == 1 ? Type::kBoolean : Type::kInt, to_word(value));
  }

  /// Cuts the int on top of the stack down to `type`, unless it is known to fit.
  void narrow(Type type) {
    const Type known = stack_.peek(0).type;
    if (promoted(type) != type && known != type && known != Type::kBoolean) apply(Opcode::kFromInt, type);
  }

  void duplicate(int words, int words_below) {
    const std::vector<Operand> top = stack_.pop_words(words);
    const std::vector<Operand> below = stack_.pop_words(words_below);
    for (const std::vector<Operand>* part : {&top, &below, &top}) {
      for (const Operand& operand : *part) stack_.push(operand);
    }
  }

  void swap() {
    const Operand top = stack_.pop();
    const Operand below = stack_.pop();
    stack_.push(top);
    stack_.push(below);
  }

  // Instructions that name the constant pool.

  void require_tag(std::int32_t index, std::initializer_list<Tag> tags) const {
    require(std::ranges::contains(tags, pool_.tag(index)), "it names the wrong kind of constant");
  }

  void load_constant(PoolIndex index) {
    switch (pool_.tag(index)) {
      case Tag::kInteger: return stack_.push_constant(Type::kInt, pool_.entries[index].bits);
      case Tag::kLong: return stack_.push_constant(Type::kLong, pool_.entries[index].bits);
      case Tag::kFloat: return stack_.push_constant(Type::kFloat, pool_.entries[index].bits);
      case Tag::kDouble: return stack_.push_constant(Type::kDouble, pool_.entries[index].bits);
      default: break;
    }
    require_tag(index, {Tag::kString, Tag::kClass, Tag::kMethodType, Tag::kMethodHandle, Tag::kDynamic});
    apply(Opcode::kLoadConstant, Type::kVoid, index);
    if (pool_.tag(index) != Tag::kDynamic) return;
    const Type type = type_of(pool_.name_and_type_of(index).descriptor.front());
    if (type == Type::kRef) return;
    stack_.push_constant(Type::kLong, sizeof(Object));  // The one field of a wrapper.
    apply(Opcode::kRawLoad, type);
  }

  void access_field(Opcode code, PoolIndex index) {
    require_tag(index, {Tag::kFieldRef});
    const Type type = type_of(pool_.name_and_type_of(index).descriptor.front());
    if (type == Type::kBoolean && about(code).result.empty()) narrow(type);
    apply(code, type, index);
  }

  void invoke(Bytecode kind, PoolIndex index) {
    const bool is_dynamic = kind == kInvokedynamic;
    is_dynamic ? require_tag(index, {Tag::kInvokeDynamic})
               : require_tag(index, {Tag::kMethodRef, Tag::kInterfaceMethodRef});
    const auto [name, descriptor] = pool_.name_and_type_of(index);
    list_.clear();
    if (!is_dynamic && kind != kInvokestatic) list_.push_back(Type::kRef);
    const std::string_view result = for_each_parameter(
        descriptor, [&](std::string_view each) { list_.push_back(promoted(type_of(each.front()))); });
    if (is_dynamic || (kind == kInvokevirtual && takes_appendix(pool_.text_of(pool_.class_of(index)), name))) {
      apply(Opcode::kLoadAppendix, Type::kVoid, index);
      list_.push_back(Type::kRef);
      kind = kInvokestatic;
    }
    constexpr std::array kCalls{Opcode::kInvokeVirtual, Opcode::kInvokeSpecial, Opcode::kInvokeStatic,
                                Opcode::kInvokeInterface};
    apply_to_list(kCalls[distance(kind, kInvokevirtual)], type_of(result.front()), list_, index);
  }

  void use_class(const Instruction& instruction) {
    require_tag(instruction.operand, {Tag::kClass});
    const auto index = static_cast<PoolIndex>(instruction.operand);
    switch (instruction.code) {
      case kNew: return apply(Opcode::kNew, Type::kVoid, index);
      case kAnewarray: return apply(Opcode::kNewArray, Type::kRef, index);
      case kInstanceof: return apply(Opcode::kInstanceOf, Type::kVoid, index);
      case kCheckcast: {
        const auto inputs = stack_.pop_inputs(1);
        writer_.emit(Opcode::kCheckCast, Type::kVoid, index).inputs = inputs;
        return stack_.push({.type = Type::kRef, .slot = inputs[0]});
      }
      default:
        list_.assign(instruction.extra, Type::kInt);
        return apply_to_list(Opcode::kNewMultiArray, Type::kVoid, list_, index);
    }
  }

  // Control flow.

  /// Writes a comparison of the two top entries, as a jump that has no target yet.
  void write_branch(Opcode code, Type type) {
    stack_.settle(2);
    const std::optional<std::int16_t> immediate = top_constant<std::int16_t>();
    if (immediate) stack_.pop();
    const auto inputs = stack_.pop_inputs(immediate ? 1 : 2);
    Op& op = writer_.emit(code, type);
    op.form = immediate ? Form::kImmediate : Form::kSlots;
    op.inputs = {inputs[0], immediate ? static_cast<Slot>(*immediate) : inputs[1]};
  }

  void branch(Opcode code, Type type, Bci target) {
    require(stack_.size() >= 2, "its operand stack underflows");
    write_branch(code, type);
    flow_.jump_to(target);
  }

  /// Fuses `lcmp` and its like with the test that nearly always follows.
  void compare(Instruction& instruction) {
    const Type type = kFamilyTypes[1 + (distance(instruction.code, kLcmp) + 1) / 2];
    const bool nan_is_high = instruction.code == kFcmpg || instruction.code == kDcmpg;
    const std::optional<Instruction> test = decode(code_.bytecode, instruction.next);
    if (!test || !is_between(test->code, kIfeq, kIfle) || flow_.starts_block(test->bci) ||
        probes_.is_wanted_at(*test)) {
      return apply(nan_is_high ? Opcode::kCompareHigh : Opcode::kCompareLow, type);
    }
    Opcode code = offset(Opcode::kIfEq, distance(test->code, kIfeq));
    const bool wants_high = test->code == kIfge || test->code == kIfgt;
    if (is_floating(type) && test->code >= kIflt && wants_high == nan_is_high) {
      code = offset(Opcode::kIfNotGe, distance(test->code, kIflt));
    }
    branch(code, type, test->operand);
    instruction.next = test->next;
  }

  void translate_switch(const Instruction& instruction) {
    std::vector<Case> cases;
    for_each_case(code_.bytecode, instruction, [&](std::int32_t key, Bci target) { cases.push_back({key, target}); });
    stack_.peek(0);
    stack_.settle();
    constexpr std::size_t kFewestForTable = 4;
    if (instruction.code == kLookupswitch || cases.size() < kFewestForTable) {
      return search(stack_.pop(), cases, instruction.operand);
    }
    if (cases.front().key != 0) {
      push_int(cases.front().key);
      apply_binary(Opcode::kSub, Type::kInt);
    }
    apply(Opcode::kSwitch, Type::kVoid);
    writer_.last().set_immediate(static_cast<std::int32_t>(cases.size()));
    cases.push_back({0, instruction.operand});
    for (const Case& each : cases) {
      writer_.emit(Opcode::kCase, Type::kVoid);
      flow_.jump_to(each.target);
    }
  }

  /// A binary search, so that each step has its own profile.
  void search(const Operand& value, std::span<const Case> cases, Bci otherwise) {
    const auto test = [&](Opcode code, std::int32_t key) {
      stack_.push(value);
      push_int(key);
      write_branch(code, Type::kInt);
    };
    constexpr std::size_t kMostInRow = 3;
    if (cases.size() <= kMostInRow) {
      for (const Case& each : cases) {
        test(Opcode::kIfEq, each.key);
        flow_.jump_to(each.target);
      }
      writer_.emit(Opcode::kGoto, Type::kVoid);
      return flow_.jump_to(otherwise);
    }
    const std::size_t middle = cases.size() / 2;
    test(Opcode::kIfGe, cases[middle].key);
    const OpIndex to_upper_half = writer_.size() - 1;
    search(value, cases.first(middle), otherwise);
    writer_.set_target(to_upper_half, writer_.size());
    search(value, cases.subspan(middle), otherwise);
  }

  void translate_return(const Instruction& instruction) {
    if (method_.result != Type::kVoid) narrow(method_.result);
    probes_.write_returns(stack_, instruction);
    if (is_synchronized()) unlock();
    apply(method_.result == Type::kVoid ? Opcode::kReturnVoid : Opcode::kReturn, promoted(method_.result));
  }

  /// Ends the block. A return is copied here, which saves a jump, and often a move and a narrowing too.
  void go_on_at(Bci bci) {
    const std::optional<Instruction> next = decode(code_.bytecode, bci);
    if (next && is_between(next->code, kIreturn, kReturn) && !is_synchronized() && !probes_.is_wanted_at(*next)) {
      writer_.set_bci(bci);
      return translate_return(*next);
    }
    stack_.settle();
    flow_.go_on_at(bci);
  }

  // The instruction set.

  /// Returns false if the instruction is in none of the families that differ only in type or condition.
  bool translate_family(Instruction& instruction) {
    const Bytecode code = instruction.code;
    if (is_between(code, kIload, kAload)) {
      stack_.push({.type = kFamilyTypes[distance(code, kIload)], .slot = local(instruction.operand)});
    } else if (is_between(code, kIstore, kAstore)) {
      const Slot slot = local(instruction.operand);
      if (const int subroutine = stack_.peek(0).subroutine) flow_.note_return_address(subroutine, slot);
      stack_.store(slot);
    } else if (is_between(code, kIaload, kSaload)) {
      apply(Opcode::kArrayLoad, kFamilyTypes[distance(code, kIaload)]);
    } else if (is_between(code, kIastore, kSastore)) {
      apply(Opcode::kArrayStore, kFamilyTypes[distance(code, kIastore)]);
    } else if (is_between(code, kDup, kDup2X2)) {
      duplicate(1 + distance(code, kDup) / 3, distance(code, kDup) % 3);
    } else if (is_between(code, kIadd, kDrem)) {
      apply_binary(offset(Opcode::kAdd, distance(code, kIadd) / 4), kFamilyTypes[distance(code, kIadd) % 4]);
    } else if (is_between(code, kIneg, kDneg)) {
      apply(Opcode::kNeg, kFamilyTypes[distance(code, kIneg)]);
    } else if (is_between(code, kIshl, kLushr)) {
      apply_binary(offset(Opcode::kShl, distance(code, kIshl) / 2), kFamilyTypes[distance(code, kIshl) % 2]);
    } else if (is_between(code, kIand, kLxor)) {
      apply_binary(offset(Opcode::kAnd, distance(code, kIand) / 2), kFamilyTypes[distance(code, kIand) % 2]);
    } else if (is_between(code, kI2l, kD2f)) {
      const int from = distance(code, kI2l) / 3;
      const int other = distance(code, kI2l) % 3;
      apply(offset(Opcode::kFromInt, from), kFamilyTypes[other < from ? other : other + 1]);
    } else if (is_between(code, kI2b, kI2s)) {
      narrow(kFamilyTypes[distance(kBaload, kIaload) + distance(code, kI2b)]);
    } else if (is_between(code, kLcmp, kDcmpg)) {
      compare(instruction);
    } else if (is_between(code, kIfeq, kIfle)) {
      push_int(0);
      branch(offset(Opcode::kIfEq, distance(code, kIfeq)), Type::kInt, instruction.operand);
    } else if (is_between(code, kIfIcmpeq, kIfIcmple)) {
      branch(offset(Opcode::kIfEq, distance(code, kIfIcmpeq)), Type::kInt, instruction.operand);
    } else if (is_between(code, kIreturn, kReturn)) {
      translate_return(instruction);
    } else if (is_between(code, kInvokevirtual, kInvokedynamic)) {
      invoke(code, instruction.operand);
    } else {
      return false;
    }
    return true;
  }

  void translate_other(const Instruction& instruction) {
    const Bytecode code = instruction.code;
    switch (code) {
      case kNop: return;
      case kAconstNull: return stack_.push_constant(Type::kRef, 0);
      case kSipush: return push_int(instruction.operand);
      case kLconst0:
      case kLconst1: return stack_.push_constant(Type::kLong, distance(code, kLconst0));
      case kFconst0:
      case kFconst1:
      case kFconst2: return stack_.push_constant(Type::kFloat, to_word(static_cast<float>(distance(code, kFconst0))));
      case kDconst0:
      case kDconst1: return stack_.push_constant(Type::kDouble, to_word(static_cast<double>(distance(code, kDconst0))));
      case kLdc:
      case kLdc2W: return load_constant(instruction.operand);
      case kPop:
      case kPop2: stack_.pop_words(code == kPop ? 1 : 2); return;
      case kSwap: return swap();
      case kIinc: {
        const Slot slot = local(instruction.operand);
        stack_.vacate(slot);
        stack_.push({.type = Type::kInt, .slot = slot});
        push_int(instruction.extra);
        apply_binary(Opcode::kAdd, Type::kInt);
        return stack_.store(slot);
      }
      case kIfnull:
      case kIfnonnull:
        stack_.push_constant(Type::kRef, 0);
        return branch(code == kIfnull ? Opcode::kIfEq : Opcode::kIfNe, Type::kRef, instruction.operand);
      case kIfAcmpeq:
      case kIfAcmpne: return branch(code == kIfAcmpeq ? Opcode::kIfEq : Opcode::kIfNe, Type::kRef, instruction.operand);
      case kGoto: return go_on_at(instruction.operand);
      case kJsr: return flow_.call_subroutine(instruction);
      case kRet: stack_.settle(); return flow_.return_from_subroutine(local(instruction.operand));
      case kTableswitch:
      case kLookupswitch: return translate_switch(instruction);
      case kGetstatic: return access_field(Opcode::kGetStatic, instruction.operand);
      case kPutstatic: return access_field(Opcode::kPutStatic, instruction.operand);
      case kGetfield: return access_field(Opcode::kGetField, instruction.operand);
      case kPutfield: return access_field(Opcode::kPutField, instruction.operand);
      case kNewarray:
        require(array_type_of(instruction.operand) != Type::kVoid, "it makes an array of an unknown type");
        return apply(Opcode::kNewArray, array_type_of(instruction.operand));
      case kArraylength: return apply(Opcode::kArrayLength, Type::kVoid);
      case kAthrow: return apply(Opcode::kThrow, Type::kVoid);
      case kMonitorenter: return apply(Opcode::kMonitorEnter, Type::kVoid);
      case kMonitorexit: return apply(Opcode::kMonitorExit, Type::kVoid);
      default: return use_class(instruction);
    }
  }

  void translate_block(Bci bci) {
    do {
      std::optional<Instruction> instruction = decode(code_.bytecode, bci);
      require(instruction.has_value(), "it runs off the end of its code");
      writer_.set_bci(bci);
      probes_.write_before(stack_, *instruction);
      if (!translate_family(*instruction)) translate_other(*instruction);
      if (!instruction->falls_through()) return;
      bci = instruction->next;
    } while (!flow_.starts_block(bci));
    go_on_at(bci);
  }

  const ClassFile& file_;
  const ConstantPool& pool_;
  const MethodInfo& method_;
  const Method* probed_;
  const Code& code_;
  CodeWriter& writer_;
  Slot lock_slot_;
  ProbeWriter probes_;
  std::uint32_t slot_count_;
  OperandStack stack_;
  ControlFlow flow_;
  std::vector<Type> list_;
};

}  // namespace

CodeWriter translate(const ClassFile& file, const MethodInfo& method, const Probing& probing) {
  CodeWriter writer;
  Translator(file, method, probing, writer).run();
  return writer;
}

}  // namespace godwit::vm

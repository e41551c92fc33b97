#include "vm/verifier/method_code.h"

#include <algorithm>

#include "vm/classfile/legality.h"

namespace godwit::vm::verifier {
namespace {

using enum Bytecode;

constexpr int kMaxArgumentSlots = 255;
constexpr std::string_view kThrowable = "java/lang/Throwable";

// The first class file versions that allow something, or that no longer do.
constexpr int kClassConstantVersion = 49;
constexpr int kFreePaddingVersion = 51;
constexpr int kNoSubroutineVersion = 51;
constexpr int kInterfaceBodyVersion = 52;

void require_constant(bool is_right, const Instruction& instruction, std::string_view wanted) {
  if (!is_right) reject("constant {} is not {}", instruction.operand, wanted);
}

}  // namespace

MethodCode::MethodCode(TypeSystem& types, const MethodInfo& method)
    : types_(types), method_(method), signature_(types.signature_of(method.descriptor)) {}

std::vector<SlotType> MethodCode::arguments() const {
  std::vector<SlotType> arguments;
  arguments.reserve(signature_.parameters.size() + 1);
  if (!method_.access.has(Access::kStatic)) {
    arguments.push_back(is_constructor() && types_.current() != kObject ? kUninitializedThis : types_.current());
  }
  arguments.insert(arguments.end(), signature_.parameters.begin(), signature_.parameters.end());
  return arguments;
}

SlotType MethodCode::caught_by(const ExceptionHandler& handler) const {
  return handler.catch_type == 0 ? types_.named(kThrowable) : types_.of_class_constant(handler.catch_type);
}

void MethodCode::decode_all() {
  const Bytes bytecode = code().bytecode;
  instructions_.reserve(bytecode.size());
  places_.resize(bytecode.size());
  do {
    const std::optional<Instruction> instruction = decode(bytecode, position_);
    if (!instruction) reject("the instruction is unknown, malformed or cut short");
    places_[position_].instruction = &instructions_.emplace_back(*instruction);
    position_ = instruction->next;
  } while (position_ < std::ssize(bytecode));
}

void MethodCode::check_operands() {
  for (const Instruction& instruction : instructions_) {
    position_ = instruction.bci;
    check_operands(instruction);
    for_each_target(instruction, [&](Bci target) { mark_target(target); });
  }
}

void MethodCode::check_handlers() {
  for (const ExceptionHandler& handler : code().handlers) check_handler(handler);
}

void MethodCode::check_variable_table() {
  for (const LocalVariable& variable : code().local_variables) {
    position_ = variable.start;
    if (at(variable.start) == nullptr || !is_boundary(variable.start + variable.length)) {
      reject_format("the LocalVariableTable points into an instruction");
    }
  }
}

void MethodCode::mark_target(Bci target) {
  if (at(target) == nullptr) reject("no instruction starts at the jump's target, {}", target);
  places_[target].is_target = true;
}

void MethodCode::check_operands(const Instruction& instruction) {
  if ((instruction.code == kJsr || instruction.code == kRet) && version() >= kNoSubroutineVersion) {
    reject("jsr and ret are not allowed in a class file of version {}", version());
  }
  switch (instruction.code) {
    case kIload:
    case kFload:
    case kAload:
    case kIstore:
    case kFstore:
    case kAstore:
    case kIinc:
    case kRet: return check_local(instruction, 1);
    case kLload:
    case kDload:
    case kLstore:
    case kDstore: return check_local(instruction, 2);
    case kLdc:
    case kLdc2W: return check_constant(instruction);
    case kGetstatic:
    case kPutstatic:
    case kGetfield:
    case kPutfield:
      require_constant(types_.pool().tag(instruction.operand) == Tag::kFieldRef, instruction, "a field");
      if (types_.of_class_constant(types_.pool().class_of(instruction.operand)).is_array()) {
        reject("an array has no fields");
      }
      return;
    case kInvokevirtual:
    case kInvokespecial:
    case kInvokestatic:
    case kInvokeinterface:
    case kInvokedynamic: return check_call(instruction);
    case kNew:
    case kAnewarray:
    case kMultianewarray:
    case kCheckcast:
    case kInstanceof: return check_class_operand(instruction);
    case kNewarray:
      if (array_type_of(instruction.operand) == Type::kVoid) reject("{} is not an array type", instruction.operand);
      return;
    case kTableswitch:
    case kLookupswitch: return check_switch(instruction);
    case kJsr:
      if (at(instruction.next) != nullptr) mark_target(instruction.next);
      return;
    default: return;
  }
}

void MethodCode::check_local(const Instruction& instruction, int slots) const {
  if (instruction.operand + slots > code().max_locals) {
    reject("local variable {} is beyond the method's {}", instruction.operand + slots - 1, code().max_locals);
  }
}

void MethodCode::check_constant(const Instruction& instruction) const {
  bool is_wide = false;
  switch (types_.pool().tag(instruction.operand)) {
    case Tag::kInteger:
    case Tag::kFloat:
    case Tag::kString:
    case Tag::kMethodType:
    case Tag::kMethodHandle: break;
    case Tag::kClass: require_constant(version() >= kClassConstantVersion, instruction, "loadable"); break;
    case Tag::kLong:
    case Tag::kDouble: is_wide = true; break;
    case Tag::kDynamic: is_wide = types_.signature_at(instruction.operand).result.is_wide(); break;
    default: require_constant(false, instruction, "loadable");
  }
  require_constant(is_wide == (instruction.code == kLdc2W), instruction, "of the size that the instruction loads");
}

void MethodCode::check_class_operand(const Instruction& instruction) const {
  require_constant(types_.pool().tag(instruction.operand) == Tag::kClass, instruction, "a class");
  const SlotType type = types_.of_class_constant(instruction.operand);
  if (instruction.code == kNew && type.is_array()) reject("new cannot make an array");
  if (instruction.code == kAnewarray && type.dimensions >= kMaxArrayDimensions)
    reject("the array has too many dimensions");
  if (instruction.code == kMultianewarray && (instruction.extra == 0 || instruction.extra > type.dimensions)) {
    reject("cannot make {} dimensions of {}", instruction.extra, types_.describe(type));
  }
}

void MethodCode::check_call(const Instruction& instruction) const {
  const Bytecode call = instruction.code;
  const Tag tag = types_.pool().tag(instruction.operand);
  if (call == kInvokedynamic) {
    require_constant(tag == Tag::kInvokeDynamic, instruction, "a call site");
  } else if (call == kInvokeinterface) {
    require_constant(tag == Tag::kInterfaceMethodRef, instruction, "a method of an interface");
  } else if (call == kInvokevirtual || version() < kInterfaceBodyVersion || tag != Tag::kInterfaceMethodRef) {
    require_constant(tag == Tag::kMethodRef, instruction, "a method of a class");
  }

  const std::string_view name = types_.pool().name_and_type_of(instruction.operand).name;
  const Signature& signature = types_.signature_at(instruction.operand);
  if (name.starts_with('<') && (call != kInvokespecial || name != "<init>" || signature.result != kVoid)) {
    reject("this instruction cannot call {}", name);
  }
  const int slots = signature.parameter_slots + (call == kInvokestatic || call == kInvokedynamic ? 0 : 1);
  if (slots > kMaxArgumentSlots) reject("the call has too many arguments");
  if (call == kInvokeinterface || call == kInvokedynamic) {
    const Bytes last_two = code().bytecode.subspan(instruction.next - 2, 2);
    const int count = call == kInvokeinterface ? slots : 0;
    if (last_two[0] != count || last_two[1] != 0) reject("the call's last two bytes must be {} and 0", count);
  }
}

void MethodCode::check_switch(const Instruction& instruction) const {
  const std::size_t after_opcode = instruction.bci + 1;
  const Bytes padding = code().bytecode.subspan(after_opcode, align_up(after_opcode, 4) - after_opcode);
  if (version() < kFreePaddingVersion && std::ranges::any_of(padding, [](std::uint8_t byte) { return byte != 0; })) {
    reject("the switch's padding is not zero");
  }
  std::optional<std::int32_t> previous;
  for_each_case(code().bytecode, instruction, [&](std::int32_t key, Bci /*target*/) {
    if (previous && *previous >= key) reject("the switch's keys do not increase");
    previous = key;
  });
}

void MethodCode::check_handler(const ExceptionHandler& handler) {
  position_ = handler.handler;
  if (at(handler.start) == nullptr || at(handler.handler) == nullptr || !is_boundary(handler.end)) {
    reject_format("the exception table points into an instruction");
  }
  if (!types_.is_assignable(caught_by(handler), types_.named(kThrowable))) {
    reject("the handler catches {}, which is not a Throwable", types_.describe(caught_by(handler)));
  }
  places_[handler.start].starts_try_block = true;
  places_[handler.handler].is_target = true;
}

}  // namespace godwit::vm::verifier

#include "vm/verifier/effects.h"

#include <algorithm>

#include "vm/classfile/descriptor.h"
#include "vm/verifier/stack_shapes.h"

namespace godwit::vm::verifier {
namespace {

using enum Bytecode;
using Kind = SlotType::Kind;

class Effect {
 public:
  Effect(const MethodCode& method, const Instruction& instruction, TypeFrame& frame)
      : method_(method), types_(method.types()), instruction_(instruction), frame_(frame) {}

  void apply() {
    const Bytecode code = instruction_.code;
    if (code >= kIload && code <= kAload) return push(read_local(type_of(shape_of(code).result.front())));
    if (code >= kIstore && code <= kAstore) return store_local();
    if (is_array_load(code)) return load_element();
    if (is_array_store(code)) return store_element();
    if (Shuffle::includes(code)) return shuffle();
    if (code >= kIreturn && code <= kReturn) return leave();
    if (code >= kGetstatic && code <= kPutfield) return access_field();
    if (code >= kInvokevirtual && code <= kInvokedynamic) return call();

    switch (code) {
      case kAconstNull: return push(kNull);
      case kLdc:
      case kLdc2W: return push(type_of_constant());
      case kIinc: read_local(Type::kInt); return;
      case kJsr: return push(SlotType::at(Kind::kReturnAddress, instruction_.operand));
      case kNew: return allocate();
      case kNewarray: return allocate_array(SlotType::primitive_array(array_type_of(instruction_.operand)), 1);
      case kAnewarray: return allocate_array(class_operand().array(), 1);
      case kMultianewarray: return allocate_array(class_operand(), instruction_.extra);
      case kArraylength: return read_length();
      case kAthrow: pop(types_.named("java/lang/Throwable")); return;
      case kCheckcast: pop(kObject); return push(class_operand());
      case kInstanceof: pop(kObject); return push(kInt);
      default: return apply_shape(shape_of(code));
    }
  }

 private:
  // The operand stack.

  void push(SlotType type) {
    frame_.stack.push_back(type);
    if (type.is_wide()) frame_.stack.push_back(kSecondHalf);
    check_height();
  }

  void check_height() const {
    if (frame_.stack.size() > method_.code().max_stack) {
      reject("the operand stack grows beyond its limit of {}", method_.code().max_stack);
    }
  }

  void require_slots(std::size_t count) const {
    if (frame_.stack.size() < count) reject("the operand stack holds too few values");
  }

  /// Takes one value, of one slot or of two.
  SlotType pop_any() {
    require_slots(1);
    if (frame_.stack.back() == kSecondHalf) frame_.stack.pop_back();
    const SlotType type = frame_.stack.back();
    frame_.stack.pop_back();
    return type;
  }

  SlotType pop(SlotType wanted) {
    const SlotType found = pop_any();
    require_assignable(found, wanted);
    return found;
  }

  /// It need not be initialised.
  SlotType pop_reference() {
    const SlotType found = pop_any();
    if (!found.is_reference()) reject_operand(found, "a reference");
    return found;
  }

  void require_assignable(SlotType found, SlotType wanted) const {
    if (!types_.is_assignable(found, wanted)) reject_operand(found, types_.describe(wanted));
  }

  [[noreturn]] void reject_operand(SlotType found, std::string_view wanted) const {
    reject("expected {} on the operand stack but found {}", wanted, types_.describe(found));
  }

  void apply_shape(const StackShape& shape) {
    for (std::size_t i = shape.operands.size(); i-- > 0;) {
      if (shape.operands[i] == 'L') {
        pop_reference();
      } else {
        pop(SlotType::primitive(type_of(shape.operands[i])));
      }
    }
    if (!shape.result.empty()) push(SlotType::primitive(type_of(shape.result.front())));
  }

  void shuffle() {
    const Shuffle shuffle(instruction_.code);
    require_slots(shuffle.moved() + shuffle.passed());
    const auto piece = frame_.stack.end() - shuffle.moved();
    const auto deepest = piece - shuffle.passed();
    if (*piece == kSecondHalf || *deepest == kSecondHalf) reject("the instruction would split a long or a double");
    if (std::find(deepest, frame_.stack.end(), kTop) != frame_.stack.end()) reject_operand(kTop, "a value");
    shuffle.apply(frame_.stack);
    check_height();
  }

  // Local variables and constants.

  SlotType read_local(Type wanted) const {
    SlotType found = frame_.local(instruction_.operand);
    if (found.is_wide() && frame_.local(instruction_.operand + 1) != kSecondHalf) found = kTop;
    if (wanted == Type::kRef ? !found.is_reference() : found != SlotType::primitive(wanted)) {
      reject("expected {} in local variable {} but found {}", wanted == Type::kRef ? "a reference" : keyword_of(wanted),
             instruction_.operand, types_.describe(found));
    }
    return found;
  }

  void store_local() {
    const SlotType value = pop_any();
    if (instruction_.code != kAstore) {
      require_assignable(value, SlotType::primitive(type_of(shape_of(instruction_.code).operands.front())));
    } else if (!value.is_reference() && value.kind != Kind::kReturnAddress) {
      reject_operand(value, "a reference");
    }
    frame_.store(instruction_.operand, value);
  }

  SlotType class_operand() const { return types_.of_class_constant(instruction_.operand); }

  SlotType type_of_constant() const {
    switch (types_.pool().tag(instruction_.operand)) {
      case Tag::kInteger: return kInt;
      case Tag::kFloat: return SlotType::primitive(Type::kFloat);
      case Tag::kLong: return SlotType::primitive(Type::kLong);
      case Tag::kDouble: return SlotType::primitive(Type::kDouble);
      case Tag::kString: return types_.named("java/lang/String");
      case Tag::kClass: return types_.named("java/lang/Class");
      case Tag::kMethodType: return types_.named("java/lang/invoke/MethodType");
      case Tag::kMethodHandle: return types_.named("java/lang/invoke/MethodHandle");
      default: return types_.signature_at(instruction_.operand).result;
    }
  }

  // Arrays.

  void allocate_array(SlotType type, int lengths) {
    for (int i = 0; i < lengths; ++i) pop(kInt);
    push(type);
  }

  void read_length() {
    const SlotType array = pop_any();
    if (!array.is_array() && array != kNull) reject_operand(array, "an array");
    push(kInt);
  }

  /// Takes an index and an array, and gives the type of the element.
  SlotType pop_element(Type element) {
    pop(kInt);
    if (element == Type::kRef) {
      const SlotType array = pop(kObject.array());
      return array == kNull ? kNull : array.component();
    }
    const SlotType array = pop_any();
    if (element != Type::kByte || array != SlotType::primitive_array(Type::kBoolean)) {
      require_assignable(array, SlotType::primitive_array(element));
    }
    return SlotType::primitive(element);
  }

  void load_element() { push(pop_element(element_accessed_by(instruction_.code))); }

  void store_element() {
    const Type element = element_accessed_by(instruction_.code);
    pop(element == Type::kRef ? kObject : SlotType::primitive(element));
    pop_element(element);
  }

  // Objects and their members.

  void allocate() {
    // An object from an earlier run of this instruction would count as initialised along with the new one.
    const SlotType object = SlotType::at(Kind::kUninitialized, instruction_.bci);
    frame_.replace(object, kTop);
    push(object);
  }

  SlotType member_class() const { return types_.of_class_constant(types_.pool().class_of(instruction_.operand)); }
  NameAndType member() const { return types_.pool().name_and_type_of(instruction_.operand); }

  void check_protected(SlotType receiver) const {
    if (!types_.passes_protected_check(instruction_.operand, receiver)) {
      reject("the protected {}.{} is used on {}", types_.describe(member_class()), member().name,
             types_.describe(receiver));
    }
  }

  void access_field() {
    const Bytecode code = instruction_.code;
    const SlotType value = types_.signature_at(instruction_.operand).result;
    if (code == kPutstatic || code == kPutfield) pop(value);
    if (code == kGetfield || code == kPutfield) {
      SlotType receiver = pop_any();
      // A constructor may set its own class's fields before it calls another constructor.
      if (code == kPutfield && receiver == kUninitializedThis && member_class() == types_.current() &&
          types_.current_class().declared_field(member().name, member().descriptor) != nullptr) {
        receiver = types_.current();
      }
      require_assignable(receiver, member_class());
      check_protected(receiver);
    }
    if (code == kGetstatic || code == kGetfield) push(value);
  }

  void call() {
    const Signature& signature = types_.signature_at(instruction_.operand);
    for (std::size_t i = signature.parameters.size(); i-- > 0;) pop(signature.parameters[i]);
    if (instruction_.code == kInvokevirtual) {
      check_protected(pop(member_class()));
    } else if (instruction_.code == kInvokeinterface) {
      pop(member_class());
    } else if (instruction_.code == kInvokespecial && member().name == "<init>") {
      construct(pop_any());
    } else if (instruction_.code == kInvokespecial) {
      check_special_call();
      pop(types_.current());
    }
    if (signature.result != kVoid) push(signature.result);
  }

  void check_special_call() const {
    const SlotType owner = member_class();
    if (owner == types_.current() || types_.is_direct_superclass(owner) || types_.is_direct_superinterface(owner))
      return;
    if (!types_.is_assignable(types_.current(), owner) ||
        types_.pool().tag(instruction_.operand) == Tag::kInterfaceMethodRef) {
      reject("invokespecial names {}, which is neither a superclass nor a direct superinterface",
             types_.describe(owner));
    }
  }

  void construct(SlotType receiver) {
    const SlotType owner = member_class();
    SlotType constructed = types_.current();
    if (receiver.kind == Kind::kUninitialized) {
      constructed = types_.of_class_constant(method_.at(static_cast<Bci>(receiver.id))->operand);
    } else if (receiver != kUninitializedThis) {
      reject_operand(receiver, "an uninitialized object");
    }
    if (owner != constructed && !(receiver == kUninitializedThis && types_.is_direct_superclass(owner))) {
      reject("a constructor of {} cannot initialize {}", types_.describe(owner), types_.describe(constructed));
    }
    check_protected(constructed);
    frame_.replace(receiver, constructed);
    if (receiver == kUninitializedThis) {
      frame_.this_is_uninitialized = false;
      frame_.locals_changed = true;
    }
  }

  void leave() {
    const SlotType result = method_.signature().result;
    const std::string_view operand = shape_of(instruction_.code).operands;
    const Type returned = operand.empty() ? Type::kVoid : type_of(operand.front());
    if (returned != (result.is_reference() ? Type::kRef : result.element)) {
      reject("this return instruction does not suit a result of {}", types_.describe(result));
    }
    if (result != kVoid) pop(result);
    if (frame_.this_is_uninitialized && method_.is_constructor()) {
      reject("the constructor returns without calling super() or this()");
    }
  }

  const MethodCode& method_;
  TypeSystem& types_;
  const Instruction& instruction_;
  TypeFrame& frame_;
};

}  // namespace

void apply_effect(const MethodCode& method, const Instruction& instruction, TypeFrame& frame) {
  Effect(method, instruction, frame).apply();
}

}  // namespace godwit::vm::verifier

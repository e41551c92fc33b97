// Arithmetic, fields, arrays, allocation and type tests.

#include "jit/builder/folding.h"
#include "jit/builder/method_reader.h"
#include "vm/objects/boxing.h"
#include "vm/probes/probe.h"

namespace godwit::jit {
namespace {

using vm::Moment;
using vm::Trait;

vm::Class* class_in(const Node* link) { return link->is_const() ? pointer_to<vm::Class>(link->bits) : nullptr; }

/// A narrower value would have to be cut down before a load could be given it.
bool is_stored_whole(Type type) { return promoted(type) == type; }

}  // namespace

void MethodReader::read_operation() {
  Node* linked = op().has(Trait::kLinks) ? link() : nullptr;
  if (!writer_.is_reachable()) return;
  switch (op().code) {
    case Opcode::kEnter:
      if (caller_ == nullptr) with_safepoint(writer_.add(Opcode::kEnter, Type::kVoid));
      return;
    case Opcode::kLoop: with_safepoint(writer_.add(Opcode::kLoop, Type::kVoid)); return;
    case Opcode::kCount: return add_count(static_cast<vm::CounterId>(op().immediate()));
    case Opcode::kGoto: return go_to(body_.code.target_of(index_));
    case Opcode::kSwitch: return read_switch();
    case Opcode::kReturn:
    case Opcode::kReturnVoid: return read_return();
    case Opcode::kMove: return set_result(input(0));
    case Opcode::kConst: return set_result(writer_.constant(op().type, op().constant()));
    case Opcode::kLoadConstant:
    case Opcode::kLoadAppendix: {
      if (!linked->is_const()) return set_result(writer_.add(op().code, Type::kVoid, {linked}));
      auto* root = pointer_to<gc::Slot>(linked->bits);
      return set_result(writer_.object(root->load(), root));
    }
    case Opcode::kGetField:
    case Opcode::kGetStatic: return read_field_load(linked);
    case Opcode::kPutField:
    case Opcode::kPutStatic: return read_field_store(linked);
    case Opcode::kArrayLength: return set_result(length_of(input(0)));
    case Opcode::kArrayLoad: return read_array_load();
    case Opcode::kArrayStore: return read_array_store();
    case Opcode::kNew:
    case Opcode::kNewArray:
    case Opcode::kNewMultiArray: return read_allocation(linked);
    case Opcode::kCheckCast:
    case Opcode::kInstanceOf: return read_type_test(linked);
    case Opcode::kProbe: return read_probe(linked);
    case Opcode::kThreadField:
    case Opcode::kGetReferent:
    case Opcode::kPeekWeak:
    case Opcode::kPeekPhantom: {
      std::vector<Node*> in = inputs();
      in.push_back(linked);
      return set_result(writer_.add(op().code, op().type, in));
    }
    default: break;
  }
  if (op().has(Trait::kCalls)) return read_call(linked);
  if (op().has(Trait::kJumps)) return read_branch();
  op().has(Trait::kPure) ? read_arithmetic() : read_effect();
}

void MethodReader::add_count(vm::CounterId counter) {
  if (counter != vm::CounterId::kNone) writer_.add(Opcode::kCount, Type::kVoid)->bits = static_cast<Word>(counter);
}

/// The site's value. If the site has never run, this may end the block instead.
Node* MethodReader::link() {
  if (const Word value = site().value.load(std::memory_order_acquire)) return writer_.constant(Type::kLong, value);
  // An unlinked site has never run, with two exceptions: a type test that has met only nulls, and a site whose class is
  // still being initialised. The second shows itself by a trap after which the site is still unlinked.
  const bool is_type_test = op().code == Opcode::kCheckCast || op().code == Opcode::kInstanceOf;
  if (may_speculate() && body_.traps[index_] == 0 && !is_type_test) {
    leave_for_interpreter();
    return nullptr;
  }
  Node* node =
      is_type_test ? writer_.add(Opcode::kLink, Type::kVoid, {input(0)}) : writer_.add(Opcode::kLink, Type::kVoid);
  node->bits = address_of(&site());
  node->state = state(Moment::kBefore);
  writer_.note_safepoint();
  writer_.forget_memory();
  return node;
}

void MethodReader::read_arithmetic() {
  const std::vector<Node*> in = inputs();
  if (op().code == Opcode::kMirrorOf) {
    const ReferenceType type = knowledge_.type_of(in[0]);
    if (type.is_exact) return set_result(writer_.object(type.bound->mirror(), type.bound->mirror_slot));
  }
  const std::uint32_t first_new = writer_.graph.node_count;
  Node* result = writer_.compute(op().code, op().type, in);
  const bool divides = result->id >= first_new && result->has(Trait::kThrows) && !is_floating(op().type);
  if (divides && (!in[1]->is_const() || in[1]->bits == 0)) {
    result->require(Check::kZero);
    result->state = state(Moment::kBefore);
  }
  if (op().code == Opcode::kMirrorOf) result->reference = {&vm::Class::of(body_.method->holder->mirror()), true, true};
  set_result(result);
}

// Checks.

/// Adds the checks that an access still needs, and learns that they hold after it.
void MethodReader::guard_access(Node* access, Node* object, Node* index) {
  if (!knowledge_.type_of(object).is_non_null) {
    access->require(Check::kNull);
    knowledge_.learn_type(object, {.is_non_null = true});
  }
  const auto is_the_array = [&](const Node* other) { return other == object; };
  if (index != nullptr && !knowledge_.has_relation(Fact::Kind::kIndexOf, index, is_the_array)) {
    const Node* allocated = object->code == Opcode::kNewArray ? object->inputs[0] : nullptr;
    std::int64_t length =
        object->object != Node::kNoObject ? static_cast<vm::Array*>(writer_.graph.object_of(object))->length : 0;
    if (allocated != nullptr && allocated->is_const()) length = static_cast<std::int32_t>(allocated->bits);
    const auto is_below_length = [&](const Node* value) {
      return value->is_const() && std::cmp_less(value->bits, length);
    };
    const auto is_length = [&](const Node* other) {
      return other == allocated || (other->code == Opcode::kArrayLength && other->inputs[0] == object) ||
             (other->is_const() && std::cmp_less_equal(other->bits, length));
    };
    if (!is_below_length(index) && !(index->code == Opcode::kAnd && is_below_length(index->inputs[1]))) {
      access->require(Check::kRange);
      access->index_is_below_length = knowledge_.has_relation(Fact::Kind::kBelow, index, is_length);
      knowledge_.learn_relation(Fact::Kind::kIndexOf, index, object);
    }
  }
  if (access->can_fault()) access->state = state(Moment::kBefore);
}

void MethodReader::check_null(Node* object) {
  if (!knowledge_.type_of(object).is_non_null)
    guard_access(writer_.add(Opcode::kCheckNull, Type::kVoid, {object}), object);
}

// Fields.

/// Reads a place that will not change. Returns null if it still may, being unset.
Node* MethodReader::known_value(Type type, Address address, std::uint8_t stable_depth, bool only_if_set) {
  const Word value = vm::load_value(type, address);
  if (value == 0 && only_if_set) return nullptr;
  if (type != Type::kRef || value == 0) return writer_.constant(type, value);
  Node* object = writer_.object(pointer_to<vm::Object>(value));
  object->stable_depth = std::max(object->stable_depth, stable_depth);
  return object;
}

void MethodReader::read_field_load(Node* link) {
  Node* object = op().code == Opcode::kGetField ? input(0) : nullptr;
  const vm::Field* field = link->is_const() ? site().field : nullptr;
  if (field != nullptr && (object == nullptr || object->object != Node::kNoObject)) {
    // What a linker reads on the way to a method handle's target may be replaced, but only by something equivalent.
    const bool is_linker = body_.method->is(vm::Access::kNative);
    const Constancy constancy = is_linker ? Constancy::kOnceSet : constancy_of(*field);
    const Address address = (object != nullptr ? address_of(writer_.graph.object_of(object)) : 0) + field->offset;
    const auto stable_depth =
        field->info->hints.has(vm::Hint::kStable) ? field->info->descriptor.find_first_not_of('[') : 0;
    Node* value = constancy == Constancy::kVariable
                      ? nullptr
                      : known_value(field->type, address, stable_depth, constancy == Constancy::kOnceSet);
    if (value != nullptr) return set_result(value);
  }

  const bool is_plain = field != nullptr && !field->is(vm::Access::kVolatile);
  const Expression load{op().code, op().type, is_plain ? writer_.memory()[memory_group_of(*field)] : 0, {object, link}};
  if (Node* earlier = is_plain ? knowledge_.find(load) : nullptr) return set_result(earlier);
  Node* value =
      object != nullptr ? writer_.add(op().code, op().type, {object, link}) : writer_.add(op().code, op().type, {link});
  if (object != nullptr) guard_access(value, object);
  if (field != nullptr) value->reference = declared_type(*field->holder, field->info->descriptor);
  is_plain ? knowledge_.remember(load, value) : writer_.forget_memory();
  set_result(value);
}

void MethodReader::read_field_store(Node* link) {
  std::vector<Node*> in = inputs();
  Node* object = op().code == Opcode::kPutField ? in.front() : nullptr;
  Node* value = in.back();
  in.push_back(link);
  Node* store = writer_.add(op().code, op().type, in);
  if (object == nullptr || object != writer_.fresh_object()) store->require(Check::kOldValue);
  if (object != nullptr) guard_access(store, object);

  const vm::Field* field = link->is_const() ? site().field : nullptr;
  if (field == nullptr || field->is(vm::Access::kVolatile)) {
    store->bits = address_of(&site());
    if (field != nullptr) writer_.add(Opcode::kFence, Type::kVoid);
    return writer_.forget_memory();
  }
  const std::size_t group = memory_group_of(*field);
  writer_.note_store(group);
  const Opcode load = object != nullptr ? Opcode::kGetField : Opcode::kGetStatic;
  if (is_stored_whole(op().type) || value->result == op().type || value->is_const(0) || value->is_const(1)) {
    knowledge_.remember({load, op().type, writer_.memory()[group], {object, link}}, value);
  }
}

// Arrays.

Node* MethodReader::length_of(Node* array) {
  if (array->code == Opcode::kNewArray) return array->inputs[0];
  if (array->object != Node::kNoObject) {
    return writer_.constant(Type::kInt, static_cast<vm::Array*>(writer_.graph.object_of(array))->length);
  }
  const std::uint32_t first_new = writer_.graph.node_count;
  Node* length = writer_.compute(Opcode::kArrayLength, Type::kVoid, {array});
  if (length->id >= first_new) guard_access(length, array);
  return length;
}

void MethodReader::read_array_load() {
  Node* array = input(0);
  Node* index = input(1);
  const Type type = op().type;
  if (array->stable_depth > 0 && index->is_const() && index->bits < length_of(array)->bits) {
    const Address address =
        address_of(writer_.graph.object_of(array)) + vm::Array::kDataOffset + (index->bits << size_shift_of(type));
    if (Node* value = known_value(type, address, array->stable_depth - 1, true)) return set_result(value);
  }
  const Expression load{Opcode::kArrayLoad, type, writer_.memory()[memory_group_of(type)], {array, index}};
  if (Node* earlier = knowledge_.find(load)) return set_result(earlier);
  Node* value = writer_.add(Opcode::kArrayLoad, type, {array, index});
  guard_access(value, array, index);
  if (const vm::Class* bound = knowledge_.type_of(array).bound; type == Type::kRef && bound != nullptr) {
    value->reference.bound = bound->component;
  }
  knowledge_.remember(load, value);
  set_result(value);
}

void MethodReader::read_array_store() {
  Node* array = input(0);
  Node* index = input(1);
  Node* value = input(2);
  const Type type = op().type;
  Node* store = writer_.add(Opcode::kArrayStore, type, {array, index, value});
  const ReferenceType known = knowledge_.type_of(array);
  const vm::Class* element = known.is_exact ? known.bound->component : nullptr;
  if (type == Type::kRef) {
    store->require(Check::kOldValue);
    const bool came_from_it = value->code == Opcode::kArrayLoad && value->inputs[0] == array;
    const bool fits = element != nullptr && knowledge_.is_instance(value, *element) == true;
    if (!value->is_const() && !came_from_it && !fits) store->require(Check::kArrayStore);
  }
  const bool is_one_bit = value->result == Type::kBoolean || value->is_const(0) || value->is_const(1);
  if (type == Type::kByte && !is_one_bit && (element == nullptr || element->type != Type::kByte)) {
    store->require(Check::kBooleanArray);
  }
  guard_access(store, array, index);
  const std::size_t group = memory_group_of(type);
  writer_.note_store(group);
  if (is_stored_whole(type))
    knowledge_.remember({Opcode::kArrayLoad, type, writer_.memory()[group], {array, index}}, value);
}

// Objects.

Node* MethodReader::allocate_array(Node* length, Node* type, Type element) {
  Node* array = with_safepoint(writer_.add(Opcode::kNewArray, element, {length, type}));
  array->reference = {class_in(type), type->is_const(), true};
  return array;
}

void MethodReader::read_allocation(Node* link) {
  if (op().code == Opcode::kNewArray) return set_result(allocate_array(input(0), link, op().type));
  std::vector<Node*> in = inputs();
  in.push_back(link);
  Node* object = with_safepoint(writer_.add(op().code, op().type, in));
  object->reference = {class_in(link), link->is_const(), true};
  if (op().code == Opcode::kNew && link->is_const()) writer_.note_safepoint(object);
  set_result(object);
}

Node* MethodReader::instance_test(Node* object, Node* type) {
  const std::optional<bool> is_instance =
      type->is_const() ? knowledge_.is_instance(object, *class_in(type)) : std::nullopt;
  const bool is_non_null = knowledge_.type_of(object).is_non_null;
  if (object->is_const() || is_instance == false) return writer_.constant(Type::kInt, 0);
  if (is_instance == true && is_non_null) return writer_.constant(Type::kInt, 1);
  const std::uint32_t first_new = writer_.graph.node_count;
  Node* test = writer_.compute(Opcode::kInstanceOf, Type::kVoid, {object, type});
  if (test->id >= first_new && !is_non_null) test->require(Check::kNull);
  test->result = Type::kBoolean;
  return test;
}

void MethodReader::read_type_test(Node* link) {
  Node* object = input(0);
  if (op().code == Opcode::kInstanceOf) return set_result(instance_test(object, link));
  vm::Class* type = class_in(link);
  if (object->is_const() || (type != nullptr && knowledge_.is_instance(object, *type) == true)) return;
  Node* cast = writer_.add(Opcode::kCheckCast, Type::kVoid, {object, link});
  cast->require(Check::kCast);
  if (!knowledge_.type_of(object).is_non_null) cast->require(Check::kNull);
  cast->state = state(Moment::kBefore);
  if (type != nullptr) knowledge_.learn_type(object, {type});
}

void MethodReader::read_probe(Node* link) {
  const vm::Arming arming = vm::arming_of(*pointer_to<vm::Probe>(link->bits));
  if (arming == vm::Arming::kArmedInInterpreter) return leave_for_interpreter();
  if (arming == vm::Arming::kDormant) {
    if (op().type != Type::kVoid) set_result(writer_.constant(op().type, 0));
    return;
  }
  std::vector<Node*> in = inputs();
  in.push_back(link);
  Node* call = with_safepoint(writer_.add(Opcode::kProbe, op().type, in));
  writer_.forget_memory();
  if (op().type != Type::kVoid) set_result(call);
}

/// Monitors, throws, fences and Unsafe's accesses.
void MethodReader::read_effect() {
  const std::vector<Node*> in = inputs();
  const Opcode code = op().code;
  if (op().has(Trait::kThrows)) check_null(in[0]);
  Node* node = writer_.add(code, op().type, in);
  node->require(Check::kOldValue);
  if (op().has(Trait::kThrows)) with_safepoint(node);
  if (node->result != Type::kVoid) set_result(node);
  const bool only_reads = code == Opcode::kRawLoad || code == Opcode::kKeepAlive || code == Opcode::kReadTicks ||
                          code == Opcode::kThreadPointer;
  if (!only_reads) writer_.forget_memory();
  if (code == Opcode::kThrow) writer_.end_block(0);
}

}  // namespace godwit::jit

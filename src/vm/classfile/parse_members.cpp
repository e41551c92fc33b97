// Fields, methods and the Code attribute.
#include <array>
#include <map>

#include "vm/classfile/class_parser.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/duplicates.h"

namespace godwit::vm {
namespace {

using enum Access;

constexpr std::uint16_t kMemberModifiers = mask_of(kPublic, kPrivate, kProtected, kStatic, kFinal, kSynthetic);
constexpr std::uint16_t kFieldModifiers = kMemberModifiers | mask_of(kVolatile, kTransient, kEnum);
constexpr std::uint16_t kMethodModifiers =
    kMemberModifiers | mask_of(kSynchronized, kBridge, kVarargs, kNative, kAbstract, kStrict);

constexpr std::size_t kMaxArgumentSlots = 255;
constexpr std::size_t kMaxCodeLength = 65535;

std::pair<std::string_view, std::string_view> identity_of_member(const MemberInfo& member) {
  return {member.name, member.descriptor};
}

using VariableIdentity = std::array<std::uint16_t, 4>;

VariableIdentity identity_of_variable(const LocalVariable& variable) {
  return {variable.name, variable.start, variable.length, variable.slot};
}

Tag constant_tag_for(Type type) {
  switch (type) {
    case Type::kLong: return Tag::kLong;
    case Type::kFloat: return Tag::kFloat;
    case Type::kDouble: return Tag::kDouble;
    case Type::kRef: return Tag::kString;
    default: return Tag::kInteger;
  }
}

}  // namespace

void ClassParser::parse_fields() {
  const std::span<FieldInfo> fields = arena_.make_array<FieldInfo>(u2());
  for (FieldInfo& field : fields) parse_field(field);
  file_.fields = fields;
  if (!checks_legality()) return;
  if (const auto twin = find_duplicate(fields, identity_of_member)) {
    fail(format(R"(Duplicate field name "{}" with signature "{}")", twin->first, twin->second));
  }
}

void ClassParser::parse_field(FieldInfo& field) {
  field.access.bits = u2() & kFieldModifiers;
  if (checks_legality() && !are_legal_field_modifiers(field.access, file_)) {
    reject(format("Illegal field modifiers in class {}: 0x{:X}", name_, field.access.bits));
  }
  field.name = read_text("Invalid constant pool index {} for field name");
  check_field_name(field.name);
  field.descriptor = read_text("Invalid constant pool index {} for field signature");
  check_field_descriptor({field.name, field.descriptor});
  describe(field, Place::kField, [&](Attribute attribute) {
    if (attribute != Attribute::kConstantValue || !field.access.has(kStatic)) return false;
    field.constant_value = u2();
    check_constant_value(field);
    return true;
  });
}

void ClassParser::check_constant_value(const FieldInfo& field) const {
  const PoolIndex index = field.constant_value;
  if (index == 0 || index >= pool().entries.size()) {
    fail(format("Bad initial value index {} in ConstantValue attribute", index));
  }
  const Tag needed = constant_tag_for(type_of(field.descriptor.front()));
  if (needed == Tag::kString && (pool().tag(index) != needed || field.descriptor != "Ljava/lang/String;")) {
    fail("Bad string initial value");
  }
  if (pool().tag(index) != needed) fail("Inconsistent constant value type");
}

void ClassParser::parse_methods() {
  const std::span<MethodInfo> methods = arena_.make_array<MethodInfo>(u2());
  for (MethodInfo& method : methods) parse_method(method);
  file_.methods = methods;
  if (!checks_legality()) return;
  if (const auto twin = find_duplicate(methods, identity_of_member)) {
    fail(format(R"(Duplicate method name "{}" with signature "{}")", twin->first, twin->second));
  }
}

void ClassParser::parse_method(MethodInfo& method) {
  method.access.bits = u2() & kMethodModifiers;
  method.name = read_text("Illegal constant pool index {} for method name");
  method.descriptor = read_text("Illegal constant pool index {} for method signature");
  check_method_header(method);
  const std::size_t argument_slots = read_argument_types(method);

  const bool needs_code = !method.access.has(kNative) && !method.access.has(kAbstract);
  describe(method, Place::kMethod, [&](Attribute attribute) {
    if (attribute != Attribute::kCode) return false;
    if (!needs_code) fail("Code attribute in native or abstract methods");
    method.code = parse_code(argument_slots);
    return true;
  });
  if (needs_code && method.code == nullptr) fail("Absent Code attribute in method that is not native or abstract");
}

void ClassParser::check_method_header(MethodInfo& method) const {
  check_method_name(method.name);
  if (method.name == "<clinit>") {
    if (since(version::kJava7) && !method.access.has(kStatic)) fail("Method <clinit> is not static");
    method.access.bits = mask_of(kStatic);  // The other modifiers of an initialiser mean nothing.
  } else if (checks_legality()) {
    const bool is_constructor = method.name == "<init>";
    if (!are_legal_method_modifiers(method.access, is_constructor, file_)) {
      reject(format("Method {} in class {} has illegal modifiers: 0x{:X}", method.name, name_, method.access.bits));
    }
    if (is_constructor && file_.access.has(kInterface)) fail("Interface cannot have a method named <init>");
  }
  check_method_descriptor({method.name, method.descriptor});
}

std::size_t ClassParser::read_argument_types(MethodInfo& method) {
  arguments_.clear();
  if (!method.access.has(kStatic)) arguments_.push_back(Type::kRef);
  const std::string_view result = for_each_parameter(
      method.descriptor, [&](std::string_view parameter) { arguments_.push_back(type_of(parameter.front())); });
  method.result = type_of(result.front());
  method.arguments = arena_.copy(arguments_);
  const std::size_t slots = arguments_.size() + std::count_if(arguments_.begin(), arguments_.end(), is_wide);
  if (slots > kMaxArgumentSlots) fail("Too many arguments in method signature");
  return slots;
}

const Code* ClassParser::parse_code(std::size_t argument_slots) {
  Code& code = *arena_.make<Code>();
  code.max_stack = u2();
  code.max_locals = u2();
  const std::uint32_t code_length = u4();
  if (argument_slots > code.max_locals) fail("Arguments can't fit into locals");
  if (code_length == 0 || code_length > kMaxCodeLength) fail(format("Invalid method Code length {}", code_length));
  code.bytecode = take(code_length);
  parse_handlers(code);

  lines_.clear();
  local_variables_.clear();
  generic_variables_.clear();
  parse_attributes(Place::kCode, [&](Attribute attribute, std::uint32_t length) {
    if (attribute == Attribute::kLineNumberTable) {
      parse_lines(code);
    } else if (attribute == Attribute::kStackMapTable) {
      code.stack_map_table = take(length);
    } else {
      parse_local_variables(code, attribute);
    }
    return true;
  });
  code.lines = arena_.copy(lines_);
  match_local_variables();
  code.local_variables = arena_.copy(local_variables_);
  return &code;
}

void ClassParser::parse_handlers(Code& code) {
  const std::span<ExceptionHandler> handlers = arena_.make_array<ExceptionHandler>(u2());
  for (ExceptionHandler& entry : handlers) {
    entry = {u2(), u2(), u2(), read_index(Tag::kClass, "Catch type in exception table has bad constant type", true)};
    if (entry.start >= entry.end || entry.end > code.bytecode.size()) fail("Illegal exception table range");
    if (entry.handler >= code.bytecode.size()) fail("Illegal exception table handler");
  }
  code.handlers = handlers;
}

void ClassParser::parse_lines(const Code& code) {
  for (int count = u2(); count > 0; --count) {
    lines_.push_back({u2(), u2()});
    if (lines_.back().start >= code.bytecode.size()) fail("Invalid pc in LineNumberTable");
  }
}

void ClassParser::parse_local_variables(const Code& code, Attribute attribute) {
  const bool is_generic = attribute == Attribute::kLocalVariableTypeTable;
  const std::string_view table = is_generic ? "LocalVariableTypeTable" : "LocalVariableTable";
  for (int count = u2(); count > 0; --count) {
    const LocalVariable variable{u2(), u2(), u2(), u2(), u2()};
    if (variable.start >= code.bytecode.size()) fail(format("Invalid start_pc {} in {}", variable.start, table));
    if (variable.length > code.bytecode.size() - variable.start) {
      fail(format("Invalid length {} in {}", variable.length, table));
    }
    if (pool().tag(variable.name) != Tag::kUtf8) {
      fail(format("Name index {} in {} has bad constant type", variable.name, table));
    }
    if (pool().tag(variable.descriptor) != Tag::kUtf8) {
      fail(format("Signature index {} in {} has bad constant type", variable.descriptor, table));
    }
    const NameAndType texts{pool().utf8(variable.name), pool().utf8(variable.descriptor)};
    check_field_name(texts.name);
    if (!is_generic) check_field_descriptor(texts);
    const int slots = !is_generic && is_wide(type_of(texts.descriptor.front())) ? 2 : 1;
    if (variable.slot + slots > code.max_locals) fail(format("Invalid index {} in {}", variable.slot, table));
    (is_generic ? generic_variables_ : local_variables_).push_back(variable);
  }
}

/// Gives each variable its generic signature.
void ClassParser::match_local_variables() {
  if (local_variables_.empty()) return;
  const auto require_distinct = [&](const std::vector<LocalVariable>& variables, std::string_view table) {
    if (!checks_legality() || !since(version::kJava5)) return;
    if (const auto twin = find_duplicate(variables, identity_of_variable)) {
      fail(format("Duplicated {} attribute entry for '{}'", table, pool().utf8(twin->front())));
    }
  };
  require_distinct(local_variables_, "LocalVariableTable");
  if (generic_variables_.empty()) return;

  std::map<VariableIdentity, LocalVariable*> plain;
  for (LocalVariable& variable : local_variables_) plain.emplace(identity_of_variable(variable), &variable);
  for (const LocalVariable& generic : generic_variables_) {
    if (const auto found = plain.find(identity_of_variable(generic)); found != plain.end()) {
      found->second->signature = generic.descriptor;
    } else if (checks_legality()) {
      reject(format("LVTT entry for '{}' in class file {} does not match any LVT entry", pool().utf8(generic.name),
                    name_));
    }
  }
  require_distinct(generic_variables_, "LocalVariableTypeTable");
}

}  // namespace godwit::vm

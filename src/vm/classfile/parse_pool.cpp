// The constant pool. Entries may refer forward, so it is read, then its indexes are checked, and then its texts.
#include "vm/classfile/class_parser.h"
#include "vm/classfile/modified_utf8.h"

namespace godwit::vm {
namespace {

constexpr std::uint8_t kModuleTag = 19;
constexpr std::uint8_t kPackageTag = 20;

enum class HandleKind : std::uint8_t {
  kGetField = 1,
  kGetStatic,
  kPutField,
  kPutStatic,
  kInvokeVirtual,
  kInvokeStatic,
  kInvokeSpecial,
  kNewInvokeSpecial,
  kInvokeInterface,
};

int first_version_with(Tag tag) {
  if (tag == Tag::kDynamic) return version::kJava11;
  return tag >= Tag::kMethodHandle && tag <= Tag::kInvokeDynamic ? version::kJava7 : 0;
}

}  // namespace

void ClassParser::parse_pool() {
  const std::size_t size = u2();
  if (size == 0) fail("Illegal constant pool size 0");
  const std::span<Constant> entries = arena_.make_array<Constant>(size);
  for (std::size_t index = 1; index < size; ++index) {
    entries[index] = parse_constant();
    const bool takes_two = entries[index].tag == Tag::kLong || entries[index].tag == Tag::kDouble;
    if (takes_two && ++index == size) fail(format("Invalid constant pool entry {}", index - 1));
  }
  file_.pool.entries = entries;
  if (module_tag_ != 0) return;
  for (const Constant& constant : entries) check_indexes(constant);
  if (!checks_legality()) return;
  for (std::size_t index = 1; index < size; ++index) check_texts(index);
}

Constant ClassParser::parse_constant() {
  const std::uint8_t tag = u1();
  Constant constant{};
  constant.tag = static_cast<Tag>(tag);
  if (!since(first_version_with(constant.tag)))
    fail(format("Class file version does not support constant tag {}", tag));
  switch (constant.tag) {
    case Tag::kUtf8:
      constant.first = u2();
      constant.text = reinterpret_cast<const char*>(take(constant.first).data());
      if (checks_legality() && !is_legal_modified_utf8({constant.text, constant.first}, !since(version::kJava1Dot4))) {
        fail("Illegal UTF8 string in constant pool");
      }
      break;
    case Tag::kInteger:
    case Tag::kFloat: constant.bits = u4(); break;
    case Tag::kLong:
    case Tag::kDouble:
      constant.bits = std::uint64_t{u4()} << 32U;
      constant.bits |= u4();
      break;
    case Tag::kClass:
    case Tag::kString:
    case Tag::kMethodType: constant.first = u2(); break;
    case Tag::kMethodHandle:
      constant.first = u1();
      constant.second = u2();
      break;
    case Tag::kFieldRef:
    case Tag::kMethodRef:
    case Tag::kInterfaceMethodRef:
    case Tag::kNameAndType:
      constant.first = u2();
      constant.second = u2();
      break;
    case Tag::kDynamic:
    case Tag::kInvokeDynamic:
      constant.first = u2();
      constant.second = u2();
      bootstrap_methods_needed_ = std::max<std::size_t>(bootstrap_methods_needed_, constant.first + 1);
      break;
    default:
      if ((tag != kModuleTag && tag != kPackageTag) || !since(version::kJava9)) {
        fail(format("Unknown constant tag {}", tag));
      }
      module_tag_ = tag;
      take(2);
  }
  return constant;
}

void ClassParser::check_indexes(const Constant& constant) const {
  const auto require = [&](PoolIndex index, Tag tag) {
    if (pool().tag(index) != tag) fail(format("Invalid constant pool index {}", index));
  };
  switch (constant.tag) {
    case Tag::kClass:
    case Tag::kString:
    case Tag::kMethodType: require(constant.first, Tag::kUtf8); break;
    case Tag::kNameAndType:
      require(constant.first, Tag::kUtf8);
      require(constant.second, Tag::kUtf8);
      break;
    case Tag::kFieldRef:
    case Tag::kMethodRef:
    case Tag::kInterfaceMethodRef: require(constant.first, Tag::kClass); [[fallthrough]];
    case Tag::kDynamic:
    case Tag::kInvokeDynamic: require(constant.second, Tag::kNameAndType); break;
    case Tag::kMethodHandle: check_method_handle(&constant - pool().entries.data()); break;
    default: break;
  }
}

void ClassParser::check_method_handle(std::size_t index) const {
  using enum HandleKind;
  const auto kind = static_cast<HandleKind>(pool().entries[index].first);
  const PoolIndex member = pool().entries[index].second;
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) reject(format("Invalid constant pool index {} in class file {} (not {})", member, name_, what));
  };
  const Tag tag = pool().tag(member);
  if (kind < kGetField || kind > kInvokeInterface) {
    fail(format("Bad method handle kind at constant pool index {}", index));
  } else if (kind <= kPutStatic) {
    require(tag == Tag::kFieldRef, "a field");
  } else if (kind == kInvokeInterface) {
    require(tag == Tag::kInterfaceMethodRef, "an interface method");
  } else {
    const bool may_name_interface = (kind == kInvokeStatic || kind == kInvokeSpecial) && since(version::kJava8);
    require(tag == Tag::kMethodRef || (may_name_interface && tag == Tag::kInterfaceMethodRef), "a method");
  }
}

void ClassParser::check_texts(std::size_t index) const {
  const Constant& constant = pool().entries[index];
  switch (constant.tag) {
    case Tag::kClass:
      if (!is_legal_class_name(pool().text_of(index))) fail(format("Illegal class name \"{}\"", pool().text_of(index)));
      break;
    case Tag::kMethodType: check_method_descriptor({"", pool().text_of(index)}); break;
    case Tag::kNameAndType: {
      const NameAndType pair{pool().utf8(constant.first), pool().utf8(constant.second)};
      if (pair.descriptor.starts_with('(')) {
        check_method_name(pair.name);
        check_method_descriptor(pair);
      } else {
        check_field_name(pair.name);
        check_field_descriptor(pair);
      }
      break;
    }
    // Each name and type is checked once, as the kind that it looks like. Its users only check that kind.
    case Tag::kFieldRef:
    case Tag::kDynamic:
      if (const NameAndType pair = pool().name_and_type_of(index); pair.descriptor.starts_with('(')) {
        check_field_descriptor(pair);
      }
      break;
    case Tag::kMethodRef:
    case Tag::kInterfaceMethodRef:
    case Tag::kInvokeDynamic: {
      const NameAndType pair = pool().name_and_type_of(index);
      if (!pair.descriptor.starts_with('(')) check_method_descriptor(pair);
      if (constant.tag == Tag::kMethodRef && pair.name == "<clinit>") {
        fail(format("Bad method name at constant pool index {}", pool().entries[constant.second].first));
      }
      break;
    }
    case Tag::kMethodHandle: {
      const auto kind = static_cast<HandleKind>(constant.first);
      const bool constructs = kind == HandleKind::kNewInvokeSpecial;
      if (kind >= HandleKind::kInvokeVirtual &&
          constructs != (pool().name_and_type_of(constant.second).name == "<init>")) {
        fail(format("Bad {} name at constant pool index {}", constructs ? "constructor" : "method",
                    pool().entries[pool().entries[constant.second].second].first));
      }
      break;
    }
    default: break;
  }
}

void ClassParser::check_field_name(std::string_view name) const {
  if (checks_legality() && !is_legal_field_name(name)) {
    reject(format("Illegal field name \"{}\" in class {}", name, name_));
  }
}

void ClassParser::check_field_descriptor(NameAndType field) const {
  if (checks_legality() && !is_legal_field_descriptor(field.descriptor)) {
    reject(format(R"(Field "{}" in class {} has illegal signature "{}")", field.name, name_, field.descriptor));
  }
}

void ClassParser::check_method_name(std::string_view name) const {
  if (checks_legality() && !is_legal_method_name(name)) {
    reject(format("Illegal method name \"{}\" in class {}", name, name_));
  }
}

void ClassParser::check_method_descriptor(NameAndType method) const {
  if (!checks_legality()) return;
  const bool is_legal = is_legal_method_descriptor(method.descriptor) &&
                        (!method.name.starts_with('<') || method.descriptor.ends_with(")V")) &&
                        (method.name != "<clinit>" || method.descriptor == "()V" || !since(version::kJava7));
  if (!is_legal) {
    reject(format(R"(Method "{}" in class {} has illegal signature "{}")", method.name, name_, method.descriptor));
  }
}

}  // namespace godwit::vm

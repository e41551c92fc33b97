// The outline of a class file, and the attributes of the class itself.
#include <array>

#include "vm/classfile/class_parser.h"
#include "vm/classfile/duplicates.h"

namespace godwit::vm {
namespace {

using enum Access;

constexpr std::uint32_t kMagic = 0xCAFEBABE;
constexpr std::uint16_t kPreviewMinorVersion = 0xFFFF;
constexpr std::uint16_t kClassModifiers =
    mask_of(kPublic, kFinal, kSuper, kInterface, kAbstract, kSynthetic, kAnnotation, kEnum);
constexpr std::string_view kObjectName = "java/lang/Object";

/// Empty if the version can be run.
std::string version_problem(std::string_view name, unsigned major, unsigned minor, bool enable_preview) {
  const auto compiled_with = [&](std::string_view what) {
    return format("{} (class file version {}.{}) was compiled with {}", name, major, minor, what);
  };
  if (major < kOldestClassVersion) return compiled_with("an invalid major version");
  if (major > kNewestClassVersion) {
    return format(
        "{} has been compiled by a more recent version of the Java Runtime (class file version {}.{}), this version of "
        "the Java Runtime only recognizes class file versions up to {}.0",
        name, major, minor, kNewestClassVersion);
  }
  if (major < version::kJava12 || minor == 0) return {};
  if (minor != kPreviewMinorVersion) return compiled_with("an invalid non-zero minor version");
  if (major != kNewestClassVersion) {
    return compiled_with(
        format("preview features that are unsupported. This version of the Java Runtime only "
               "recognizes preview features for class file version {}.{}",
               kNewestClassVersion, kPreviewMinorVersion));
  }
  if (enable_preview) return {};
  return format(
      "Preview features are not enabled for {} (class file version {}.{}). Try running with '--enable-preview'", name,
      major, minor);
}

bool is_loadable(Tag tag) {
  return (tag >= Tag::kInteger && tag <= Tag::kString) || (tag >= Tag::kMethodHandle && tag <= Tag::kDynamic);
}

}  // namespace

const ClassFile& parse_class_file(Bytes bytes, Arena& arena, ParseOptions options) {
  return ClassParser(bytes, arena, options).parse();
}

ClassParser::ClassParser(Bytes bytes, Arena& arena, const ParseOptions& options)
    : rest_(bytes),
      arena_(arena),
      options_(options),
      file_(*arena.make<ClassFile>()),
      name_(options.name.empty() ? "<Unknown>" : options.name) {}

const ClassFile& ClassParser::parse() {
  file_.bytes = rest_;
  parse_version();
  parse_pool();
  file_.access = parse_class_modifiers(kClassModifiers);
  if (module_tag_ != 0) fail(format("Unknown constant tag {}", module_tag_));
  parse_names();
  parse_fields();
  parse_methods();
  const Description description = parse_description(
      Place::kClass, file_.access, [&](Attribute attribute) { return parse_class_attribute(attribute); });
  file_.access = description.access;
  file_.hints = description.hints;
  file_.reflection = description.reflection;
  if (file_.bootstrap_methods.size() < bootstrap_methods_needed_) fail("Missing BootstrapMethods attribute");
  if (!rest_.empty()) reject(format("Extra bytes at the end of class file {}", name_));
  return file_;
}

void ClassParser::fail(std::string_view problem) const { reject(format("{} in class file {}", problem, name_)); }

void ClassParser::reject(std::string_view message) {
  throw FormatError{FormatError::Kind::kMalformed, std::string(message)};
}

void ClassParser::parse_version() {
  const std::uint32_t magic = u4();
  file_.minor_version = u2();
  file_.major_version = u2();
  if (magic != kMagic) fail(format("Incompatible magic value {}", magic));
  std::string problem = version_problem(name_, file_.major_version, file_.minor_version, options_.enable_preview);
  if (!problem.empty()) throw FormatError{FormatError::Kind::kUnsupportedVersion, std::move(problem)};
}

Flags<Access> ClassParser::parse_class_modifiers(std::uint16_t recognized) {
  Flags<Access> access{u2()};
  if (since(version::kJava9) && access.has(kModule)) {
    throw FormatError{FormatError::Kind::kModuleDescriptor,
                      format("{} is not a class because access_flag ACC_MODULE is set", name_)};
  }
  access.bits &= recognized;
  // Early compilers left this out.
  if (access.has(kInterface) && !since(version::kJava6)) access.set(kAbstract);
  if (checks_legality() && !are_legal_class_modifiers(access, file_.major_version)) {
    reject(format("Illegal class modifiers in class {}: 0x{:X}", name_, access.bits));
  }
  return access;
}

void ClassParser::parse_names() {
  file_.this_class = read_index(Tag::kClass, "Invalid this class index {} in constant pool");
  if (file_.name().starts_with('[')) fail("Bad class name");
  name_ = file_.name();

  const bool is_object = name_ == kObjectName;
  file_.super_class = read_index(Tag::kClass, "Invalid superclass index {}", is_object);
  const std::string_view super_name = file_.super_class == 0 ? "" : pool().text_of(file_.super_class);
  if (super_name.starts_with('[')) fail("Bad superclass name");

  file_.interfaces = parse_class_list("Interface name has bad constant pool index {}");
  if (is_object && !file_.interfaces.empty()) fail("java.lang.Object cannot implement an interface");
  if (file_.access.has(kInterface) && super_name != kObjectName) {
    fail("Interfaces must have java.lang.Object as superclass");
  }
  if (!checks_legality()) return;
  for (const PoolIndex index : file_.interfaces) {
    if (pool().text_of(index).starts_with('[')) fail("Bad interface name");
  }
  if (const auto name = find_duplicate(file_.interfaces, [&](PoolIndex index) { return pool().text_of(index); })) {
    fail(format("Duplicate interface name \"{}\"", *name));
  }
}

bool ClassParser::parse_class_attribute(Attribute attribute) {
  switch (attribute) {
    case Attribute::kSourceFile:
      file_.source_file = read_index(Tag::kUtf8, "Invalid SourceFile attribute at constant pool index {}");
      break;
    case Attribute::kInnerClasses: parse_inner_classes(); break;
    case Attribute::kEnclosingMethod: parse_enclosing_method(); break;
    case Attribute::kBootstrapMethods: parse_bootstrap_methods(); break;
    case Attribute::kRecord: parse_record(); break;
    case Attribute::kNestHost:
      if (file_.nest_members.data() != nullptr) fail("Conflicting NestMembers and NestHost attributes");
      file_.nest_host = read_index(Tag::kClass, "Nest-host class_info_index {} has bad constant type");
      break;
    case Attribute::kNestMembers:
      if (file_.nest_host != 0) fail("Conflicting NestHost and NestMembers attributes");
      file_.nest_members = parse_class_list("Nest member class_info_index {} has bad constant type");
      break;
    case Attribute::kPermittedSubclasses:
      if (file_.access.has(kFinal)) reject(format("PermittedSubclasses attribute in final class file {}", name_));
      file_.is_sealed = true;
      file_.permitted_subclasses = parse_class_list("Permitted subclass class_info_index {} has bad constant type");
      break;
    default: return false;
  }
  return true;
}

void ClassParser::parse_inner_classes() {
  const std::span<InnerClass> entries = arena_.make_array<InnerClass>(u2());
  for (InnerClass& entry : entries) {
    entry.inner = read_index(Tag::kClass, "inner_class_info_index {} has bad constant type");
    entry.outer = read_index(Tag::kClass, "outer_class_info_index {} has bad constant type", true);
    if (entry.outer != 0 && pool().text_of(entry.outer).starts_with('[')) fail("Outer class is an array class");
    entry.simple_name = read_index(Tag::kUtf8, "inner_name_index {} has bad constant type", true);
    if (entry.inner == entry.outer) fail("Class is both outer and inner class");
    entry.access = parse_class_modifiers(kClassModifiers | mask_of(kPrivate, kProtected, kStatic));
  }
  file_.inner_classes = entries;
  const auto key_of = [](const InnerClass& entry) {
    return std::array{entry.inner, entry.outer, entry.simple_name, entry.access.bits};
  };
  if (checks_legality() && since(version::kJava5) && find_duplicate(entries, key_of)) {
    fail("Duplicate entry in InnerClasses attribute");
  }
}

void ClassParser::parse_enclosing_method() {
  file_.enclosing_class = read_index(Tag::kClass, "Invalid or out-of-bounds class index in EnclosingMethod attribute");
  file_.enclosing_method =
      read_index(Tag::kNameAndType, "Invalid or out-of-bounds method index in EnclosingMethod attribute", true);
}

void ClassParser::parse_bootstrap_methods() {
  const std::span<BootstrapMethod> methods = arena_.make_array<BootstrapMethod>(u2());
  if (methods.size() < bootstrap_methods_needed_) fail("Short length on BootstrapMethods");
  for (BootstrapMethod& method : methods) {
    method.method_handle = read_index(Tag::kMethodHandle, "bootstrap_method_index {} has bad constant type");
    const std::span<PoolIndex> arguments = arena_.make_array<PoolIndex>(u2());
    for (PoolIndex& argument : arguments) {
      argument = u2();
      if (!is_loadable(pool().tag(argument))) fail(format("argument_index {} has bad constant type", argument));
    }
    method.arguments = arguments;
  }
  file_.bootstrap_methods = methods;
}

void ClassParser::parse_record() {
  const std::span<MemberInfo> components = arena_.make_array<MemberInfo>(u2());
  for (MemberInfo& component : components) {
    component.name = read_text("Invalid constant pool index {} for name in Record attribute");
    check_field_name(component.name);
    component.descriptor = read_text("Invalid constant pool index {} for descriptor in Record attribute");
    check_field_descriptor({component.name, component.descriptor});
    describe(component, Place::kComponent, [](Attribute /*attribute*/) { return false; });
  }
  file_.has_record_attribute = true;
  file_.record_components = components;
}

}  // namespace godwit::vm

// The inside of the parser, shared by the files that each read one part of a class file.
//
// It makes one pass. Every read is checked against the end of the bytes, and every constant pool index against the tag
// that it needs, before either is used. Messages follow HotSpot's, since users search for them.
#pragma once

#include <vector>

#include "base/function_ref.h"
#include "base/text/format.h"
#include "vm/classfile/legality.h"
#include "vm/classfile/parser.h"

namespace godwit::vm {

enum class Attribute : std::uint8_t {
  kCode,
  kLineNumberTable,
  kStackMapTable,
  kLocalVariableTable,
  kLocalVariableTypeTable,
  kSignature,
  kExceptions,
  kConstantValue,
  kVisibleAnnotations,
  kInvisibleAnnotations,
  kVisibleTypeAnnotations,
  kInvisibleTypeAnnotations,
  kVisibleParameterAnnotations,
  kInvisibleParameterAnnotations,
  kAnnotationDefault,
  kMethodParameters,
  kSynthetic,
  kDeprecated,
  kSourceFile,
  kSourceDebugExtension,
  kInnerClasses,
  kEnclosingMethod,
  kBootstrapMethods,
  kNestHost,
  kNestMembers,
  kRecord,
  kPermittedSubclasses,
};

/// What has attributes.
enum class Place : std::uint16_t { kClass = 1, kField = 2, kMethod = 4, kCode = 8, kComponent = 16 };

/// The hints in the body of a RuntimeVisibleAnnotations attribute, up to the point where it is malformed.
Flags<Hint> hints_in(Bytes annotations, const ConstantPool& pool);

class ClassParser : Pinned {
 public:
  ClassParser(Bytes bytes, Arena& arena, const ParseOptions& options);

  const ClassFile& parse();

 private:
  /// What the attributes that classes and all their members share have said.
  struct Description {
    Flags<Access> access;
    Flags<Hint> hints;
    const ReflectionInfo* reflection;
  };

  // parser.cpp
  void parse_version();
  void parse_names();
  Flags<Access> parse_class_modifiers(std::uint16_t recognized);
  bool parse_class_attribute(Attribute attribute);
  void parse_inner_classes();
  void parse_enclosing_method();
  void parse_bootstrap_methods();
  void parse_record();

  // parse_pool.cpp
  void parse_pool();
  Constant parse_constant();
  void check_indexes(const Constant& constant) const;
  void check_method_handle(std::size_t index) const;
  void check_texts(std::size_t index) const;
  void check_field_name(std::string_view name) const;
  void check_field_descriptor(NameAndType field) const;
  void check_method_name(std::string_view name) const;
  void check_method_descriptor(NameAndType method) const;

  // parse_members.cpp
  void parse_fields();
  void parse_field(FieldInfo& field);
  void check_constant_value(const FieldInfo& field) const;
  void parse_methods();
  void parse_method(MethodInfo& method);
  void check_method_header(MethodInfo& method) const;
  std::size_t read_argument_types(MethodInfo& method);
  const Code* parse_code(std::size_t argument_slots);
  void parse_handlers(Code& code);
  void parse_lines(const Code& code);
  void parse_local_variables(const Code& code, Attribute attribute);
  void match_local_variables();

  // parse_attributes.cpp

  /// `parse_body` reads the whole body of a known attribute, or returns false to skip it.
  void parse_attributes(Place place, FunctionRef<bool(Attribute, std::uint32_t length)> parse_body);
  /// The same, but it takes care of what only reflection reads.
  Description parse_description(Place place, Flags<Access> access, FunctionRef<bool(Attribute)> parse_body);
  void describe(MemberInfo& member, Place place, FunctionRef<bool(Attribute)> parse_body);
  /// A count and then indexes, with a message for `read_index`.
  std::span<const PoolIndex> parse_class_list(std::string_view complaint);

  Bytes take(std::size_t count) {
    if (count > rest_.size()) reject("Truncated class file");
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }
  std::uint8_t u1() { return take(1)[0]; }
  std::uint16_t u2() {
    const Bytes bytes = take(2);
    return static_cast<std::uint16_t>(bytes[0] << 8 | bytes[1]);
  }
  std::uint32_t u4() {
    const std::uint32_t high = u2();
    return high << 16 | u2();
  }

  /// `complaint` may have a place for the index.
  PoolIndex read_index(Tag tag, std::string_view complaint, bool may_be_zero = false) {
    const PoolIndex index = u2();
    if (pool().tag(index) != tag && !(may_be_zero && index == 0))
      fail(format_packed(complaint, std::make_format_args(index)));
    return index;
  }
  std::string_view read_text(std::string_view complaint) { return pool().utf8(read_index(Tag::kUtf8, complaint)); }

  /// Adds " in class file" and the name.
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] static void reject(std::string_view message);

  const ConstantPool& pool() const { return file_.pool; }
  bool since(int major_version) const { return file_.major_version >= major_version; }
  bool checks_legality() const { return !options_.is_well_formed; }

  Bytes rest_;
  Arena& arena_;
  const ParseOptions& options_;
  ClassFile& file_;
  std::string_view name_;
  /// In the arena, since a parsed file points to nothing else but its bytes.
  const ReflectionInfo* no_reflection_info_ = arena_.make<ReflectionInfo>();
  /// One more than the highest that the pool names.
  std::size_t bootstrap_methods_needed_ = 0;
  /// Only a module descriptor may have one, but that gets an error of its own.
  std::uint8_t module_tag_ = 0;

  // Gathered for one method at a time.
  std::vector<Type> arguments_;
  std::vector<LineNumber> lines_;
  std::vector<LocalVariable> local_variables_;
  std::vector<LocalVariable> generic_variables_;
};

}  // namespace godwit::vm

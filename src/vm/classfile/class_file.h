// A parsed class file: the immutable part of a class, as plain data in its loader's arena.
//
// Names are modified UTF-8 and point into the arena's copy of the file. The parser has checked every constant pool
// index that stands in these structures. Indexes inside bytecode are checked by the verifier and the translator.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "vm/classfile/type.h"

namespace godwit::vm {

using Bytes = std::span<const std::uint8_t>;
using PoolIndex = std::uint16_t;

enum class Access : std::uint16_t {
  kPublic = 0x1,
  kPrivate = 0x2,
  kProtected = 0x4,
  kStatic = 0x8,
  kFinal = 0x10,
  kSynchronized = 0x20,
  kSuper = 0x20,
  kVolatile = 0x40,
  kBridge = 0x40,
  kTransient = 0x80,
  kVarargs = 0x80,
  kNative = 0x100,
  kInterface = 0x200,
  kAbstract = 0x400,
  kStrict = 0x800,
  kSynthetic = 0x1000,
  kAnnotation = 0x2000,
  kEnum = 0x4000,
  kModule = 0x8000,
};

/// The class library's annotations that speak to the VM. They are read only from trusted classes.
enum class Hint : std::uint16_t {
  kCallerSensitive = 0x1,
  kHidden = 0x2,
  kLambdaFormCompiled = 0x4,
  kForceInline = 0x8,
  kDontInline = 0x10,
  kStable = 0x20,
  kChangesCurrentThread = 0x40,
  kScoped = 0x80,
  kIntrinsicCandidate = 0x100,
  kContended = 0x200,
  kReservedStackAccess = 0x400,
};

template <typename Flag>
struct Flags {
  std::uint16_t bits = 0;

  constexpr bool has(Flag flag) const { return (bits & static_cast<std::uint16_t>(flag)) != 0; }
  constexpr void set(Flag flag) { bits |= static_cast<std::uint16_t>(flag); }
};

enum class Tag : std::uint8_t {
  kUnusable = 0,  // Index 0, and the one after a long or a double.
  kUtf8 = 1,
  kInteger = 3,
  kFloat = 4,
  kLong = 5,
  kDouble = 6,
  kClass = 7,
  kString = 8,
  kFieldRef = 9,
  kMethodRef = 10,
  kInterfaceMethodRef = 11,
  kNameAndType = 12,
  kMethodHandle = 15,
  kMethodType = 16,
  kDynamic = 17,
  kInvokeDynamic = 18,
};

struct Constant {
  Tag tag;
  std::uint16_t first;   // The entry's first index, a method handle's kind, or a text's length.
  std::uint16_t second;  // Its second index, or a method handle's member.
  union {
    std::uint64_t bits;  // A number. The upper half of an int or a float is zero.
    const char* text;
  };
};

struct NameAndType {
  std::string_view name;
  std::string_view descriptor;
};

struct ConstantPool {
  std::span<const Constant> entries;

  /// Any index is allowed here. The accessors below need the right tag.
  Tag tag(std::size_t index) const { return index < entries.size() ? entries[index].tag : Tag::kUnusable; }

  std::string_view utf8(PoolIndex index) const { return {entries[index].text, entries[index].first}; }
  /// Of a class, a string or a method type.
  std::string_view text_of(PoolIndex index) const { return utf8(entries[index].first); }
  /// Of a field or method reference.
  PoolIndex class_of(PoolIndex index) const { return entries[index].first; }
  /// Of a field or method reference, a dynamic constant or a call site.
  NameAndType name_and_type_of(PoolIndex index) const {
    const Constant& pair = entries[entries[index].second];
    return {utf8(pair.first), utf8(pair.second)};
  }
};

struct ExceptionHandler {
  std::uint16_t start;
  std::uint16_t end;
  std::uint16_t handler;
  PoolIndex catch_type;  // 0 catches everything.
};

struct LineNumber {
  std::uint16_t start;
  std::uint16_t line;
};

struct LocalVariable {
  std::uint16_t start;
  std::uint16_t length;
  PoolIndex name;
  PoolIndex descriptor;
  std::uint16_t slot;
  PoolIndex signature = 0;  // The generic one.
};

struct ClassFile;
struct RegisterCode;

/// A later version of a class, whose constants have been added to the class's pool. See classes/redefinition.h.
struct Revision {
  const ClassFile* file;
  std::span<const PoolIndex> pool_map;
};

struct Code {
  std::uint16_t max_stack;
  std::uint16_t max_locals;
  Bytes bytecode;
  std::span<const ExceptionHandler> handlers;
  std::span<const LineNumber> lines;
  std::span<const LocalVariable> local_variables;
  Bytes stack_map_table;
  /// If this is not null, the indexes in all of the above are of its pool.
  const Revision* revision;
  /// In the start-up image, what the translator makes of it with no probes. Else null.
  const RegisterCode* translation;
};

/// What only reflection reads. An absent attribute is index 0, or a span whose data() is null.
struct ReflectionInfo {
  PoolIndex signature;
  Bytes annotations;
  Bytes type_annotations;
  Bytes parameter_annotations;
  Bytes annotation_default;
  Bytes method_parameters;  // The attribute's body, with its count.
  std::span<const PoolIndex> exceptions;
};

/// Among those that are visible at run time.
bool has_annotation(const ReflectionInfo& info, const ConstantPool& pool, std::string_view descriptor);

struct MemberInfo {
  std::string_view name;
  std::string_view descriptor;
  Flags<Access> access;
  Flags<Hint> hints;
  const ReflectionInfo* reflection;  // Never null: members with none share an empty one.
};

struct FieldInfo : MemberInfo {
  PoolIndex constant_value;
};

struct MethodInfo : MemberInfo {
  std::span<const Type> arguments;  // The receiver first, if there is one. A long or a double counts once.
  Type result;
  const Code* code;  // Null if abstract or native.
};

struct InnerClass {
  PoolIndex inner;
  PoolIndex outer;
  PoolIndex simple_name;
  Flags<Access> access;
};

struct BootstrapMethod {
  PoolIndex method_handle;
  std::span<const PoolIndex> arguments;
};

struct ClassFile {
  Bytes bytes;
  std::uint16_t minor_version;
  std::uint16_t major_version;
  ConstantPool pool;
  Flags<Access> access;
  Flags<Hint> hints;
  PoolIndex this_class;
  PoolIndex super_class;
  std::span<const PoolIndex> interfaces;
  std::span<const FieldInfo> fields;
  std::span<const MethodInfo> methods;

  PoolIndex source_file;
  Bytes source_debug_extension;
  const ReflectionInfo* reflection;
  std::span<const BootstrapMethod> bootstrap_methods;
  std::span<const InnerClass> inner_classes;
  PoolIndex enclosing_class;
  PoolIndex enclosing_method;  // A name and type.
  PoolIndex nest_host;
  std::span<const PoolIndex> nest_members;
  bool is_sealed;
  std::span<const PoolIndex> permitted_subclasses;
  bool has_record_attribute;
  std::span<const MemberInfo> record_components;

  /// For a hidden class, this lacks the suffix that `Class::name` has.
  std::string_view name() const { return pool.text_of(this_class); }
};

}  // namespace godwit::vm

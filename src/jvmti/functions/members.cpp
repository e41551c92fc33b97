// Fields and methods.
#include "jvmti/call.h"
#include "vm/classes/redefinition.h"

namespace godwit::jvmti {
namespace {

using vm::Access;
using vm::Class;
using vm::Field;
using vm::Method;

// What fields and methods have in common. A field comes with a class, which `OfField` checks and drops.

template <typename Member>
void get_name(Call& call, Member& member, char** name, char** signature, char** generic) {
  if (name != nullptr) *name = call.copy(member.name());
  if (signature != nullptr) *signature = call.copy(member.info->descriptor);
  const vm::PoolIndex index = member.info->reflection->signature;
  if (generic != nullptr) *generic = index == 0 ? nullptr : call.copy(member.holder->file->pool.utf8(index));
}

template <typename Member>
void get_holder(Call& call, Member& member, jclass& holder) {
  call.give(holder, member.holder->mirror());
}

template <typename Member>
void get_modifiers(Call&, Member& member, jint& modifiers) {
  modifiers = member.info->access.bits;
}

template <typename Member, Access kFlag>
void has_flag(Call&, Member& member, jboolean& result) {
  result = static_cast<jboolean>(member.is(kFlag));
}

template <auto kFunction, typename Signature = decltype(kFunction)>
struct OfField;

template <auto kFunction, typename... Rest>
struct OfField<kFunction, void (*)(Call&, Field&, Rest...)> {
  static void run(Call& call, Class& type, jfieldID id, Rest... rest) {
    kFunction(call, field_from(type, id), rest...);
  }
};

// Code.

/// An abstract method has none of anything.
const vm::Code& code_of(const Method& method) {
  static constexpr vm::Code kEmpty{};
  require(!method.is(Access::kNative), JVMTI_ERROR_NATIVE_METHOD);
  return method.info->code == nullptr ? kEmpty : *method.info->code;
}

void get_max_locals(Call&, Method& method, jint& count) { count = code_of(method).max_locals; }

void get_arguments_size(Call&, Method& method, jint& size) {
  code_of(method);
  size = method.info->arguments.size() + std::ranges::count_if(method.info->arguments, vm::is_wide);
}

void get_location(Call&, Method& method, jlocation& start, jlocation& end) {
  end = std::ssize(code_of(method).bytecode) - 1;
  start = std::min<jlocation>(end, 0);
}

void get_lines(Call& call, Method& method, jint& count, jvmtiLineNumberEntry*& table) {
  const std::span<const vm::LineNumber> lines = code_of(method).lines;
  require(!lines.empty(), JVMTI_ERROR_ABSENT_INFORMATION);
  jvmtiLineNumberEntry* entry = call.give_array(lines.size(), count, table).data();
  for (const vm::LineNumber& line : lines) *entry++ = {line.start, line.line};
}

void get_variables(Call& call, Method& method, jint& count, jvmtiLocalVariableEntry*& table) {
  const std::span<const vm::LocalVariable> variables = code_of(method).local_variables;
  // A method with no variables has no table even if its class was compiled with them.
  const bool class_has_tables = std::ranges::any_of(method.holder->methods, [](const Method& each) {
    return each.info->code != nullptr && !each.info->code->local_variables.empty();
  });
  require(class_has_tables, JVMTI_ERROR_ABSENT_INFORMATION);
  const vm::ConstantPool& pool = vm::file_of(method).pool;
  jvmtiLocalVariableEntry* entry = call.give_array(variables.size(), count, table).data();
  for (const vm::LocalVariable& variable : variables) {
    *entry++ = {.start_location = variable.start,
                .length = variable.length,
                .name = call.copy(pool.utf8(variable.name)),
                .signature = call.copy(pool.utf8(variable.descriptor)),
                .generic_signature = variable.signature == 0 ? nullptr : call.copy(pool.utf8(variable.signature)),
                .slot = variable.slot};
  }
}

void get_bytecodes(Call& call, Method& method, jint& count, unsigned char*& bytes) {
  const vm::Bytes bytecode = code_of(method).bytecode;
  std::ranges::copy(bytecode, call.give_array(bytecode.size(), count, bytes).begin());
}

void is_obsolete(Call&, Method& method, jboolean& result) { result = static_cast<jboolean>(vm::is_obsolete(method)); }

}  // namespace

void add_member_functions(FunctionTable& table) {
  constexpr When kStarted = When::kStarted;
  constexpr Capability kSynthetic = Capability::kSyntheticAttribute;
  bind<OfField<get_name<Field>>::run, kStarted>(table.GetFieldName);
  bind<OfField<get_holder<Field>>::run, kStarted>(table.GetFieldDeclaringClass);
  bind<OfField<get_modifiers<Field>>::run, kStarted>(table.GetFieldModifiers);
  bind<OfField<has_flag<Field, Access::kSynthetic>>::run, kStarted, kSynthetic>(table.IsFieldSynthetic);

  bind<get_name<Method>, kStarted>(table.GetMethodName);
  bind<get_holder<Method>, kStarted>(table.GetMethodDeclaringClass);
  bind<get_modifiers<Method>, kStarted>(table.GetMethodModifiers);
  bind<has_flag<Method, Access::kSynthetic>, kStarted, kSynthetic>(table.IsMethodSynthetic);
  bind<has_flag<Method, Access::kNative>, kStarted>(table.IsMethodNative);
  bind<get_max_locals, kStarted>(table.GetMaxLocals);
  bind<get_arguments_size, kStarted>(table.GetArgumentsSize);
  bind<get_location, kStarted>(table.GetMethodLocation);
  bind<get_lines, kStarted, Capability::kLineNumbers>(table.GetLineNumberTable);
  bind<get_variables, When::kLive, Capability::kLocalVariables>(table.GetLocalVariableTable);
  bind<get_bytecodes, kStarted, Capability::kBytecodes>(table.GetBytecodes);
  bind<is_obsolete, kStarted>(table.IsMethodObsolete);
}

}  // namespace godwit::jvmti

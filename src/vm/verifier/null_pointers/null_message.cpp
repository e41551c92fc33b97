#include "vm/verifier/null_pointers/null_message.h"

#include "base/text/format.h"
#include "vm/classes/class.h"
#include "vm/classfile/descriptor.h"
#include "vm/verifier/null_pointers/value_sources.h"
#include "vm/verifier/stack_shapes.h"

namespace godwit::vm {
namespace {

using enum Bytecode;
using verifier::Sources;

/// How many links of a chain like `a.b[1].c` are shown.
constexpr int kMaxDepth = 5;
/// Indexes nest to any depth, so something else has to end them.
constexpr int kMaxIndexes = 100;

constexpr std::string_view kLangPackage = "java.lang.";

bool is_call(Bytecode code) { return code >= kInvokevirtual && code <= kInvokeinterface; }

std::string_view array_kind_of(Bytecode code) {
  const Type element = verifier::element_accessed_by(code);
  if (element == Type::kRef) return "object";
  return element == Type::kByte ? "byte/boolean" : keyword_of(element);
}

class NullMessage {
 public:
  explicit NullMessage(const Method& method)
      : method_(method), code_(*method.info->code), pool_(file_of(method).pool) {}

  std::string at(Bci bci) {
    const std::optional<Instruction> failed = decode(code_.bytecode, bci);
    std::string action = failed ? describe_action(*failed) : "";
    if (action.empty()) return action;

    sources_ = verifier::find_value_sources(code_, pool_);
    const Bci source = sources_[bci].first;
    const std::string value = describe_value(source, sources_[bci], kMaxDepth);
    if (value.empty()) return action;
    const bool is_result = is_call(decode(code_.bytecode, source)->code);
    return format("{} because {}\"{}\" is null", action, is_result ? "the return value of " : "", value);
  }

 private:
  std::string describe_action(const Instruction& instruction) const {
    const Bytecode code = instruction.code;
    if (verifier::is_array_load(code)) return format("Cannot load from {} array", array_kind_of(code));
    if (verifier::is_array_store(code)) return format("Cannot store to {} array", array_kind_of(code));
    switch (code) {
      case kArraylength: return "Cannot read the array length";
      case kAthrow: return "Cannot throw exception";
      case kMonitorenter: return "Cannot enter synchronized block";
      case kMonitorexit: return "Cannot exit synchronized block";
      case kGetfield: return format("Cannot read field \"{}\"", member_name(instruction));
      case kPutfield: return format("Cannot assign field \"{}\"", member_name(instruction));
      case kInvokevirtual:
      case kInvokespecial:
      case kInvokeinterface:
        if (member_name(instruction) == "<init>") return "";
        return format("Cannot invoke \"{}\"", describe_method(instruction));
      default: return "";
    }
  }

  /// The expression whose value the instruction at `source` pushed, or nothing. `use` is where that value is used.
  std::string describe_value(Bci source, const Sources& use, int depth) {
    if (source == verifier::kUnknownSource || depth == 0) return "";
    const Instruction instruction = *decode(code_.bytecode, source);
    const Sources& operands = sources_[source];
    switch (instruction.code) {
      case kAconstNull: return "null";
      case kSipush: return format("{}", instruction.operand);
      case kIload:
      case kAload: return describe_local(instruction, use);
      case kGetstatic: return format("{}.{}", class_name(instruction), member_name(instruction));
      case kGetfield: {
        const std::string object = describe_value(operands.first, operands, depth - 1);
        return format("{}{}{}", object, object.empty() ? "" : ".", member_name(instruction));
      }
      case kIaload:
      case kAaload: {
        if (++indexes_ > kMaxIndexes) return "";
        const std::string array = describe_value(operands.first, operands, depth - 1);
        const std::string index = describe_value(operands.second, operands, depth);
        return format("{}[{}]", array.empty() ? "<array>" : array, index.empty() ? "..." : index);
      }
      default: return is_call(instruction.code) ? describe_method(instruction) : "";
    }
  }

  std::string describe_local(const Instruction& load, const Sources& use) const {
    const auto slot = static_cast<std::size_t>(load.operand);
    for (const LocalVariable& variable : code_.local_variables) {
      if (variable.slot == slot && load.bci >= variable.start && load.bci <= variable.start + variable.length) {
        return std::string(pool_.utf8(variable.name));
      }
    }
    if (slot < use.written.size() && !use.written[slot]) {
      int number = method_.is(Access::kStatic) ? 1 : 0;
      std::size_t end = 0;
      for (const Type argument : method_.info->arguments) {
        end += is_wide(argument) ? 2 : 1;
        if (slot < end) return number == 0 ? "this" : format("<parameter{}>", number);
        ++number;
      }
    }
    return format("<local{}>", slot);
  }

  std::string describe_method(const Instruction& call) const {
    std::string parameters;
    for_each_parameter(pool_.name_and_type_of(call.operand).descriptor, [&](std::string_view descriptor) {
      // Unlike the method's class, a parameter is shortened if its name merely starts with one of the two.
      const bool shorten = descriptor.contains("Ljava/lang/Object") || descriptor.contains("Ljava/lang/String");
      if (!parameters.empty()) parameters += ", ";
      parameters += source_name(descriptor).substr(shorten ? kLangPackage.size() : 0);
    });
    return format("{}.{}({})", class_name(call), member_name(call), parameters);
  }

  std::string class_name(const Instruction& instruction) const {
    const std::string name = dotted(pool_.text_of(pool_.class_of(instruction.operand)));
    return name.substr(name == "java.lang.Object" || name == "java.lang.String" ? kLangPackage.size() : 0);
  }

  std::string_view member_name(const Instruction& instruction) const {
    return pool_.name_and_type_of(instruction.operand).name;
  }

  const Method& method_;
  const Code& code_;
  const ConstantPool& pool_;
  std::vector<Sources> sources_;
  int indexes_ = 0;
};

}  // namespace

std::string null_message(const Method& method, Bci bci) {
  return method.info->code == nullptr ? "" : NullMessage(method).at(bci);
}

}  // namespace godwit::vm

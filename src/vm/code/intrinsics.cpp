#include "vm/code/intrinsics.h"

#include <optional>
#include <utility>
#include <vector>

#include "vm/classes/loader.h"
#include "vm/objects/known.h"
#include "vm/threads/thread.h"
#include "vm/translator/code_writer.h"

namespace godwit::vm {
namespace {

using enum Opcode;

constinit KnownField<Object*> referent{"java/lang/ref/Reference", "referent"};
constinit KnownField<Object*> handle_form{"java/lang/invoke/MethodHandle", "form"};
constinit KnownField<Object*> form_entry{"java/lang/invoke/LambdaForm", "vmentry"};
constinit KnownField<Object*> member_method{"java/lang/invoke/MemberName", "method"};

/// Writes a body whose sites are linked from the start.
class IntrinsicWriter {
 public:
  explicit IntrinsicWriter(Method& method) : method_(method), temporary_(method.info->arguments.size()) {
    writer_.emit(kEnter, Type::kVoid);
    writer_.count_call(&method);
  }

  std::span<const Type> arguments() const { return method_.info->arguments; }
  Slot temporary() const { return temporary_; }

  /// The inputs are the arguments from `first` on, and the result goes to the temporary.
  Op& apply(Opcode code, Type type, Slot first = 0) {
    Op& op = writer_.emit(code, about(code).comes_in(Type::kVoid) ? Type::kVoid : type);
    op.result = temporary_;
    for (std::size_t i = 0; i < about(code).inputs.size(); ++i) op.inputs[i] = first + i;
    return op;
  }

  void apply_linked(Opcode code, Word value, Field* field, Slot input = 0) {
    links_.push_back({writer_.size(), value, field});
    apply(code, field != nullptr ? field->type : Type::kVoid, input);
  }

  void read_field(Opcode code, KnownFieldBase& known, Slot object) {
    apply_linked(code, known.field().offset, &known.field(), object);
  }

  /// Calls the Method* in the temporary with the first `count` arguments.
  void call_temporary(Opcode code, Slot count) {
    if (count != temporary_) apply(kMove, Type::kLong, temporary_).result = count;
    std::vector<Type> types(arguments().begin(), arguments().begin() + count);
    types.push_back(Type::kLong);
    Op& op = writer_.emit_with_list(code, promoted(method_.info->result), types);
    op.form = Form::kRange;
    op.inputs = {0, static_cast<Slot>(types.size())};
    op.result = temporary_;
  }

  Body* finish() {
    const Type result = promoted(method_.info->result);
    apply(result == Type::kVoid ? kReturnVoid : kReturn, result, temporary_);
    writer_.reserve_slots(temporary_ + 1);
    Body& body = Body::create(method_, writer_.finish());
    body.is_intrinsic = true;
    for (const Link& link : links_) {
      Site& site = body.site(body.code.ops[link.op]);
      site.field = link.field;
      site.value = link.value;
    }
    return &body;
  }

 private:
  struct Link {
    OpIndex op;
    Word value;
    Field* field;
  };

  Method& method_;
  Slot temporary_;
  CodeWriter writer_;
  std::vector<Link> links_;
};

/// A method that is one operation on its arguments, of the type of the first. Overloads for which the operation does
/// not exist keep their bytecode.
struct Simple {
  std::string_view holder;
  std::string_view name;
  Opcode code;
};

constexpr std::string_view kMath = "java/lang/Math";
constexpr std::string_view kUnsafe = "jdk/internal/misc/Unsafe";
constexpr std::string_view kThread = "java/lang/Thread";
constexpr std::string_view kReference = "java/lang/ref/Reference";
/// Stands for Long too.
constexpr std::string_view kInteger = "java/lang/Integer";

constexpr std::array kSimple{
    Simple{kMath, "min", kMin},
    Simple{kMath, "max", kMax},
    Simple{kMath, "abs", kAbs},
    Simple{kMath, "sqrt", kSqrt},
    Simple{kMath, "floor", kFloor},
    Simple{kMath, "ceil", kCeil},
    Simple{kMath, "rint", kRint},
    Simple{kMath, "fma", kFma},
    Simple{kMath, "multiplyHigh", kMulHigh},
    Simple{kMath, "unsignedMultiplyHigh", kUnsignedMulHigh},
    Simple{"java/lang/StrictMath", "sqrt", kSqrt},
    Simple{kInteger, "rotateLeft", kRotateLeft},
    Simple{kInteger, "rotateRight", kRotateRight},
    Simple{kInteger, "numberOfLeadingZeros", kLeadingZeros},
    Simple{kInteger, "numberOfTrailingZeros", kTrailingZeros},
    Simple{kInteger, "bitCount", kBitCount},
    Simple{kInteger, "reverseBytes", kReverseBytes},
    Simple{"java/lang/Float", "floatToRawIntBits", kToBits},
    Simple{"java/lang/Float", "intBitsToFloat", kFromBits},
    Simple{"java/lang/Double", "doubleToRawLongBits", kToBits},
    Simple{"java/lang/Double", "longBitsToDouble", kFromBits},
    Simple{"java/lang/Object", "getClass", kMirrorOf},
    Simple{"java/lang/Object", "hashCode", kIdentityHash},
    Simple{"java/lang/System", "identityHashCode", kIdentityHash},
    Simple{kThread, "onSpinWait", kSpinWait},
    Simple{kReference, "reachabilityFence", kKeepAlive},
    Simple{kUnsafe, "fullFence", kFence},
    Simple{kUnsafe, "loadFence", kBarrier},
    Simple{kUnsafe, "storeFence", kBarrier},
    Simple{kUnsafe, "storeStoreFence", kBarrier},
};

Body* make_simple(Method& method) {
  const std::string_view holder = method.holder->name == "java/lang/Long" ? kInteger : method.holder->name;
  for (const Simple& simple : kSimple) {
    if (simple.name != method.name() || simple.holder != holder) continue;
    const std::span<const Type> arguments = method.info->arguments;
    const Type type = simple.code == kFromBits || arguments.empty() ? method.info->result : arguments.front();
    if (!about(simple.code).comes_in(type) && !about(simple.code).comes_in(Type::kVoid)) return nullptr;
    IntrinsicWriter writer(method);
    writer.apply(simple.code, type);
    return writer.finish();
  }
  return nullptr;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

template <typename Value, std::size_t kCount>
std::optional<Value> take_word(std::string_view& text,
                               const std::array<std::pair<std::string_view, Value>, kCount>& words) {
  for (const auto& [word, value] : words) {
    if (take_prefix(text, word)) return value;
  }
  return std::nullopt;
}

/// Unsafe's accessors are named for a verb, a type and an ordering, as in getAndSetReferenceAcquire.
Body* make_unsafe_access(Method& method) {
  constexpr std::array<std::pair<std::string_view, Opcode>, 7> kVerbs{{{"compareAndSet", kCompareAndSet},
                                                                       {"weakCompareAndSet", kCompareAndSet},
                                                                       {"compareAndExchange", kCompareExchange},
                                                                       {"getAndSet", kExchange},
                                                                       {"getAndAdd", kFetchAdd},
                                                                       {"get", kRawLoad},
                                                                       {"put", kRawStore}}};
  constexpr std::array<std::pair<std::string_view, Type>, 9> kTypes{{{"Boolean", Type::kBoolean},
                                                                     {"Byte", Type::kByte},
                                                                     {"Char", Type::kChar},
                                                                     {"Short", Type::kShort},
                                                                     {"Int", Type::kInt},
                                                                     {"Long", Type::kLong},
                                                                     {"Float", Type::kFloat},
                                                                     {"Double", Type::kDouble},
                                                                     {"Reference", Type::kRef}}};
  std::string_view ordering = method.name();
  const std::optional<Opcode> code = take_word(ordering, kVerbs);
  const std::optional<Type> type = take_word(ordering, kTypes);
  if (!code || !type || !about(*code).comes_in(*type)) return nullptr;
  const bool takes_object_and_offset = method.descriptor().starts_with("(Ljava/lang/Object;J");
  if (!takes_object_and_offset || method.info->arguments.size() != 1 + about(*code).inputs.size()) return nullptr;

  IntrinsicWriter writer(method);
  writer.apply(*code, *type, 1);
  if (*code == kRawStore && ordering == "Volatile") writer.apply(kFence, Type::kVoid);
  if (*code == kRawLoad && !ordering.empty() && ordering != "Unaligned") writer.apply(kBarrier, Type::kVoid);
  return writer.finish();
}

/// A UTF-16 string keeps its chars in a byte[]. The callers have checked the index.
Body* make_char_access(Method& method) {
  const bool is_load = method.name() == "getChar";
  if (!is_load && method.name() != "putChar") return nullptr;
  constexpr Slot kIndex = 1;
  IntrinsicWriter writer(method);
  writer.apply(kFromInt, Type::kLong, kIndex).result = kIndex;
  for (const auto& [code, operand] : {std::pair(kShl, 1), std::pair(kAdd, int{Array::kDataOffset})}) {
    Op& op = writer.apply(code, Type::kLong, kIndex);
    op.form = Form::kImmediate;
    op.set_immediate(operand);
    op.result = kIndex;
  }
  writer.apply(is_load ? kRawLoad : kRawStore, Type::kChar);
  return writer.finish();
}

Body* make_thread_field(Method& method) {
  constexpr std::array<std::pair<std::string_view, Word>, 3> kFields{
      {{"currentThread", offsetof(Thread, current_thread)},
       {"currentCarrierThread", offsetof(Thread, carrier_thread)},
       {"scopedValueCache", offsetof(Thread, scoped_value_cache)}}};
  for (const auto& [name, offset] : kFields) {
    if (name != method.name()) continue;
    IntrinsicWriter writer(method);
    writer.apply_linked(kThreadField, offset, nullptr);
    return writer.finish();
  }
  return nullptr;
}

Body* make_referent_access(Method& method) {
  const bool is_phantom = method.holder->name != kReference;
  const bool is_get = method.name() == "get" && !is_phantom;
  if (!is_get && method.name() != "refersTo0") return nullptr;
  IntrinsicWriter writer(method);
  if (is_get) {
    writer.read_field(kGetReferent, referent, 0);
  } else {
    writer.read_field(is_phantom ? kPeekPhantom : kPeekWeak, referent, 0);
    writer.apply(kIsSame, Type::kVoid, 1);  // The argument, and the temporary that follows it.
  }
  return writer.finish();
}

/// invokeBasic calls its receiver's lambda form. The linkTo methods call their last argument, a MemberName.
Body* make_linker(Method& method) {
  const std::string_view name = method.name();
  const bool is_basic = name == "invokeBasic";
  const bool selects = name == "linkToVirtual" || name == "linkToInterface";
  if (!is_basic && !selects && name != "linkToStatic" && name != "linkToSpecial") return nullptr;
  IntrinsicWriter writer(method);
  const Slot passed = writer.arguments().size() - (is_basic ? 0 : 1);
  if (is_basic) {
    writer.read_field(kGetField, handle_form, 0);
    writer.read_field(kGetField, form_entry, writer.temporary());
  }
  writer.read_field(kGetField, member_method, passed);
  writer.read_field(kGetField, known::resolved_method_target, writer.temporary());
  writer.call_temporary(selects ? kInvokeSelected : kInvokeExact, passed);
  return writer.finish();
}

}  // namespace

Body* make_intrinsic_body(Method& method) {
  if (!method.holder->loader->is_boot()) return nullptr;
  if (Body* simple = make_simple(method)) return simple;
  const std::string_view holder = method.holder->name;
  if (holder == kUnsafe) return make_unsafe_access(method);
  if (holder == "java/lang/StringUTF16") return make_char_access(method);
  if (holder == kThread) return make_thread_field(method);
  if (holder == kReference || holder == "java/lang/ref/PhantomReference") return make_referent_access(method);
  if (holder == "java/lang/invoke/MethodHandle") return make_linker(method);
  return nullptr;
}

}  // namespace godwit::vm

// The operations of register code, in one table.
//
// Columns: name; result; inputs; the types that it comes in; traits. In a result or an input, T is the operation's own
// type once loaded, I, J, F, D and R are int, long, float, double and reference, and * is a list of any length.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "vm/classfile/type.h"

// clang-format off
#define GW_OPCODES(X)                                                                                                  \
  /* Enter starts every method and Loop stands in every loop: they count and poll. */                                  \
  X(Enter,           "",  "",     kUntyped,  kThrows)                                                                  \
  X(Loop,            "",  "",     kUntyped,  0)                                                                        \
  /* Adds one to the counter that is its immediate: see counters/invocations.h. */                                     \
  X(Count,           "",  "",     kUntyped,  0)                                                                        \
  X(Goto,            "",  "",     kUntyped,  kJumps | kEnds)                                                           \
  X(IfEq,            "",  "TT",   kLoaded,   kJumps | kCounts | kImmediate)                                            \
  X(IfNe,            "",  "TT",   kLoaded,   kJumps | kCounts | kImmediate)                                            \
  X(IfLt,            "",  "TT",   kNumbers,  kJumps | kCounts | kImmediate)                                            \
  X(IfGe,            "",  "TT",   kNumbers,  kJumps | kCounts | kImmediate)                                            \
  X(IfGt,            "",  "TT",   kNumbers,  kJumps | kCounts | kImmediate)                                            \
  X(IfLe,            "",  "TT",   kNumbers,  kJumps | kCounts | kImmediate)                                            \
  /* These four jump on NaN too. */                                                                                    \
  X(IfNotGe,         "",  "TT",   kFloats,   kJumps | kCounts)                                                         \
  X(IfNotLt,         "",  "TT",   kFloats,   kJumps | kCounts)                                                         \
  X(IfNotLe,         "",  "TT",   kFloats,   kJumps | kCounts)                                                         \
  X(IfNotGt,         "",  "TT",   kFloats,   kJumps | kCounts)                                                         \
  /* A Switch with the immediate n is followed by n + 1 Cases. Any input outside 0 to n - 1 picks the last. */         \
  X(Switch,          "",  "I",    kUntyped,  kEnds)                                                                    \
  X(Case,            "",  "",     kUntyped,  kJumps | kCounts | kEnds)                                                 \
  X(Return,          "",  "T",    kLoaded,   kEnds | kAnyType)                                                         \
  X(ReturnVoid,      "",  "",     kUntyped,  kEnds)                                                                    \
  X(Throw,           "",  "R",    kUntyped,  kEnds | kThrows)                                                          \
  X(Catch,           "R", "",     kUntyped,  0)                                                                        \
  /* The last two take their Method* as a last argument. The type of a call is that of its result. */                  \
  X(InvokeStatic,    "T", "*",    kResults,  kCalls | kThrows | kLinks | kAnyType)                                     \
  X(InvokeSpecial,   "T", "*",    kResults,  kCalls | kThrows | kLinks | kAnyType)                                     \
  X(InvokeVirtual,   "T", "*",    kResults,  kCalls | kThrows | kLinks | kAnyType)                                     \
  X(InvokeInterface, "T", "*",    kResults,  kCalls | kThrows | kLinks | kAnyType)                                     \
  X(InvokeExact,     "T", "*",    kResults,  kCalls | kThrows | kAnyType)                                              \
  X(InvokeSelected,  "T", "*",    kResults,  kCalls | kThrows | kAnyType)                                              \
  /* Calls C++: see probes/probe.h. */                                                                                 \
  X(Probe,           "T", "*",    kResults,  kCalls | kThrows | kLinks | kAnyType)                                     \
  X(Move,            "T", "T",    kLoaded,   kPure | kAnyType)                                                         \
  X(Const,           "T", "",     kLoaded,   kPure | kAnyType)                                                         \
  X(LoadConstant,    "R", "",     kUntyped,  kThrows | kLinks)                                                         \
  /* Links an invokedynamic or a polymorphic call, and with it the InvokeStatic that owns the next site. */            \
  X(LoadAppendix,    "R", "",     kUntyped,  kThrows | kLinks)                                                         \
  X(Add,             "T", "TT",   kNumbers,  kPure | kImmediate | kCommutes)                                           \
  X(Sub,             "T", "TT",   kNumbers,  kPure | kImmediate)                                                       \
  X(Mul,             "T", "TT",   kNumbers,  kPure | kImmediate | kCommutes)                                           \
  X(Div,             "T", "TT",   kNumbers,  kPure | kImmediate | kThrows)                                             \
  X(Rem,             "T", "TT",   kNumbers,  kPure | kImmediate | kThrows)                                             \
  X(Neg,             "T", "T",    kNumbers,  kPure)                                                                    \
  X(And,             "T", "TT",   kIntegers, kPure | kImmediate | kCommutes)                                           \
  X(Or,              "T", "TT",   kIntegers, kPure | kImmediate | kCommutes)                                           \
  X(Xor,             "T", "TT",   kIntegers, kPure | kImmediate | kCommutes)                                           \
  X(Shl,             "T", "TI",   kIntegers, kPure | kImmediate)                                                       \
  X(Shr,             "T", "TI",   kIntegers, kPure | kImmediate)                                                       \
  X(Ushr,            "T", "TI",   kIntegers, kPure | kImmediate)                                                       \
  /* -1, 0 or 1. For NaN, the first gives -1 and the second 1. */                                                      \
  X(CompareLow,      "I", "TT",   kNumbers,  kPure)                                                                    \
  X(CompareHigh,     "I", "TT",   kFloats,   kPure)                                                                    \
  X(FromInt,         "T", "I",    kPrimitives, kPure)                                                                  \
  X(FromLong,        "T", "J",    kNumbers,  kPure)                                                                    \
  X(FromFloat,       "T", "F",    kNumbers,  kPure)                                                                    \
  X(FromDouble,      "T", "D",    kNumbers,  kPure)                                                                    \
  X(GetField,        "T", "R",    kStored,   kThrows | kLinks)                                                         \
  X(PutField,        "",  "RT",   kStored,   kThrows | kLinks)                                                         \
  X(GetStatic,       "T", "",     kStored,   kThrows | kLinks)                                                         \
  X(PutStatic,       "",  "T",    kStored,   kThrows | kLinks)                                                         \
  X(ArrayLength,     "I", "R",    kUntyped,  kPure | kThrows)                                                          \
  X(ArrayLoad,       "T", "RI",   kStored,   kThrows)                                                                  \
  X(ArrayStore,      "",  "RIT",  kStored,   kThrows)                                                                  \
  X(New,             "R", "",     kUntyped,  kThrows | kLinks)                                                         \
  X(NewArray,        "R", "I",    kStored,   kThrows | kLinks)                                                         \
  X(NewMultiArray,   "R", "*",    kUntyped,  kThrows | kLinks)                                                         \
  X(CheckCast,       "",  "R",    kUntyped,  kThrows | kLinks)                                                         \
  X(InstanceOf,      "I", "R",    kUntyped,  kPure | kThrows | kLinks)                                                 \
  X(MonitorEnter,    "",  "R",    kUntyped,  kThrows)                                                                  \
  X(MonitorExit,     "",  "R",    kUntyped,  kThrows)                                                                  \
  /* The rest of this group stand only in the bodies of intrinsics. */                                                 \
  X(RotateLeft,      "T", "TI",   kIntegers, kPure)                                                                    \
  X(RotateRight,     "T", "TI",   kIntegers, kPure)                                                                    \
  X(Min,             "T", "TT",   kIntegers, kPure | kCommutes)                                                        \
  X(Max,             "T", "TT",   kIntegers, kPure | kCommutes)                                                        \
  X(Abs,             "T", "T",    kNumbers,  kPure)                                                                    \
  X(MulHigh,         "J", "JJ",   kUntyped,  kPure)                                                                    \
  X(UnsignedMulHigh, "J", "JJ",   kUntyped,  kPure)                                                                    \
  X(LeadingZeros,    "I", "T",    kIntegers, kPure)                                                                    \
  X(TrailingZeros,   "I", "T",    kIntegers, kPure)                                                                    \
  X(BitCount,        "I", "T",    kIntegers, kPure)                                                                    \
  X(ReverseBytes,    "T", "T",    kIntegers, kPure)                                                                    \
  X(Sqrt,            "D", "D",    kUntyped,  kPure)                                                                    \
  X(Floor,           "D", "D",    kUntyped,  kPure)                                                                    \
  X(Ceil,            "D", "D",    kUntyped,  kPure)                                                                    \
  X(Rint,            "D", "D",    kUntyped,  kPure)                                                                    \
  X(Fma,             "T", "TTT",  kFloats,   kPure)                                                                    \
  X(ToBits,          "J", "T",    kFloats,   kPure)                                                                    \
  X(FromBits,        "T", "J",    kFloats,   kPure)                                                                    \
  X(IsSame,          "I", "RR",   kUntyped,  kPure)                                                                    \
  X(MirrorOf,        "R", "R",    kUntyped,  kPure)                                                                    \
  X(IdentityHash,    "I", "R",    kUntyped,  kPure)                                                                    \
  X(ThreadField,     "R", "",     kUntyped,  kLinks)                                                                   \
  X(GetReferent,     "R", "R",    kUntyped,  kLinks)                                                                   \
  X(PeekWeak,        "R", "R",    kUntyped,  kLinks)                                                                   \
  X(PeekPhantom,     "R", "R",    kUntyped,  kLinks)                                                                   \
  X(KeepAlive,       "",  "R",    kUntyped,  0)                                                                        \
  /* Unsafe's accesses: an object or null, and an offset. */                                                           \
  X(RawLoad,         "T", "RJ",   kStored,   0)                                                                        \
  X(RawStore,        "",  "RJT",  kStored,   0)                                                                        \
  X(CompareAndSet,   "I", "RJTT", kAtomics,  0)                                                                        \
  X(CompareExchange, "T", "RJTT", kAtomics,  0)                                                                        \
  X(Exchange,        "T", "RJT",  kAtomics,  0)                                                                        \
  X(FetchAdd,        "T", "RJT",  kIntegers, 0)                                                                        \
  /* Barrier orders only what the compiler does. Fence orders the processor too. */                                    \
  X(Barrier,         "",  "",     kUntyped,  0)                                                                        \
  X(Fence,           "",  "",     kUntyped,  0)                                                                        \
  X(SpinWait,        "",  "",     kUntyped,  0)                                                                        \
  /* The processor's time-stamp counter, and the address from which thread_local variables are found. */               \
  X(ReadTicks,       "J", "",     kUntyped,  0)                                                                        \
  X(ThreadPointer,   "J", "",     kUntyped,  0)                                                                        \
  /* These come in no type, because only the compiler makes them. */                                                   \
  X(Link,            "J", "*",    0,         kThrows)                                                                  \
  X(CheckNull,       "",  "R",    0,         kThrows)                                                                  \
  X(Routine,         "T", "*",    0,         0)                                                                        \
  X(IfClass,         "",  "RJ",   0,         kJumps)                                                                   \
  X(Deoptimize,      "",  "",     0,         kEnds)                                                                    \
  X(Parameter,       "T", "",     0,         0)                                                                        \
  X(Phi,             "T", "*",    0,         kPure)
// clang-format on

namespace godwit::vm {

enum class Opcode : std::uint8_t {
#define GW_OPCODE_NAME(name, ...) k##name,
  GW_OPCODES(GW_OPCODE_NAME)
#undef GW_OPCODE_NAME
};

namespace opcode_table {

enum Trait : std::uint16_t {
  kPure = 1U << 0U,       // The result depends on the inputs alone.
  kThrows = 1U << 1U,     // It may throw, and so leads to the handlers that cover it.
  kJumps = 1U << 2U,      // Its immediate is a distance to another operation.
  kEnds = 1U << 3U,       // Control does not go on to the next operation.
  kCalls = 1U << 4U,      // It calls a Java method or a probe, and no register survives.
  kLinks = 1U << 5U,      // It has a Site.
  kCounts = 1U << 6U,     // It has a BranchProfile.
  kImmediate = 1U << 7U,  // Unless it is floating, it also has Form::kImmediate.
  kCommutes = 1U << 8U,
  kAnyType = 1U << 9U,  // It only moves words, so the interpreter needs one handler for all its types.
};

template <typename... Types>
constexpr std::uint16_t set_of(Types... types) {
  return ((1U << static_cast<unsigned>(types)) | ...);
}

inline constexpr std::uint16_t kUntyped = set_of(Type::kVoid);
inline constexpr std::uint16_t kIntegers = set_of(Type::kInt, Type::kLong);
inline constexpr std::uint16_t kFloats = set_of(Type::kFloat, Type::kDouble);
inline constexpr std::uint16_t kNumbers = kIntegers | kFloats;
inline constexpr std::uint16_t kAtomics = kIntegers | set_of(Type::kRef);
inline constexpr std::uint16_t kLoaded = kNumbers | set_of(Type::kRef);
inline constexpr std::uint16_t kResults = kLoaded | kUntyped;
inline constexpr std::uint16_t kPrimitives = kNumbers | set_of(Type::kBoolean, Type::kByte, Type::kChar, Type::kShort);
inline constexpr std::uint16_t kStored = kPrimitives | set_of(Type::kRef);

struct Row {
  std::string_view name;
  std::string_view result;
  std::string_view inputs;
  std::uint16_t types;
  std::uint16_t traits;

  constexpr bool has(Trait trait) const { return (traits & trait) != 0; }
  constexpr bool comes_in(Type type) const { return (types & set_of(type)) != 0; }
  constexpr bool takes_list() const { return inputs == "*"; }
};

inline constexpr std::array kRows{
#define GW_OPCODE_ROW(name, result, inputs, types, traits) Row{#name, result, inputs, types, traits},
    GW_OPCODES(GW_OPCODE_ROW)
#undef GW_OPCODE_ROW
};

}  // namespace opcode_table

using Trait = opcode_table::Trait;

constexpr const opcode_table::Row& about(Opcode code) { return opcode_table::kRows[std::to_underlying(code)]; }

/// What a letter of the table means in an operation of the given type.
constexpr Type operand_type(char letter, Type own) { return letter == 'T' ? promoted(own) : type_of(letter); }

/// kVoid if there is none.
constexpr Type result_type(Opcode code, Type own) {
  return about(code).result.empty() ? Type::kVoid : operand_type(about(code).result.front(), own);
}

}  // namespace godwit::vm

#include "vm/classfile/bytecode.h"

#include <array>

#include "base/bits.h"

namespace godwit::vm {
namespace {

using enum Bytecode;

constexpr int code_of(Bytecode code) { return static_cast<int>(code); }

/// By opcode: 0 if it is unknown, and for the three of varying length the least that can be read at once.
constexpr std::array<std::uint8_t, 256> kLengths = [] {
  std::array<std::uint8_t, 256> lengths{};
  const auto set = [&](Bytecode first, Bytecode last, std::uint8_t length) {
    for (int code = code_of(first); code <= code_of(last); ++code) lengths[code] = length;
  };
  set(kNop, kJsrW, 1);
  set(kIload, kAload, 2);
  set(kIstore, kAstore, 2);
  set(kIfeq, kJsr, 3);
  set(kGetstatic, kInvokestatic, 3);
  for (const Bytecode code : {kBipush, kLdc, kRet, kNewarray}) set(code, code, 2);
  for (const Bytecode code : {kSipush, kLdcW, kLdc2W, kIinc, kNew, kAnewarray, kCheckcast, kInstanceof}) {
    set(code, code, 3);
  }
  set(kIfnull, kIfnonnull, 3);
  set(kWide, kMultianewarray, 4);
  set(kInvokeinterface, kInvokedynamic, 5);
  set(kGotoW, kJsrW, 5);
  return lengths;
}();

constexpr bool within(Bytecode code, Bytecode first, Bytecode last) { return code >= first && code <= last; }

std::uint16_t u2(const std::uint8_t* at) { return static_cast<std::uint16_t>(at[0] << 8 | at[1]); }
std::int32_t s1(const std::uint8_t* at) { return static_cast<std::int8_t>(*at); }
std::int32_t s2(const std::uint8_t* at) { return static_cast<std::int16_t>(u2(at)); }
std::int32_t s4(const std::uint8_t* at) { return static_cast<std::int32_t>(std::uint32_t{u2(at)} << 16U | u2(at + 2)); }

/// A sum too large for a Bci wraps to a negative one, which is as illegal a target.
Bci target_of(Bci bci, std::int32_t offset) { return static_cast<Bci>(std::int64_t{bci} + offset); }

std::size_t switch_operands(Bci bci) { return align_up(bci + 1, 4); }

std::optional<Instruction> decode_switch(Bytes bytecode, Bytecode code, Bci bci) {
  const bool is_table = code == kTableswitch;
  const std::size_t cases_start = switch_operands(bci) + (is_table ? 12 : 8);
  if (cases_start > bytecode.size()) return std::nullopt;
  const std::uint8_t* operands = &bytecode[switch_operands(bci)];
  const std::int64_t cases = is_table ? std::int64_t{s4(operands + 8)} - s4(operands + 4) + 1 : s4(operands + 4);
  if (cases < (is_table ? 1 : 0)) return std::nullopt;
  const std::size_t end = cases_start + cases * (is_table ? 4 : 8);
  if (end > bytecode.size()) return std::nullopt;
  return Instruction{code, bci, static_cast<Bci>(end), target_of(bci, s4(operands)), static_cast<std::int32_t>(cases)};
}

std::optional<Instruction> decode_wide(Bytes bytecode, Bci bci) {
  const std::uint8_t* at = &bytecode[bci];
  const auto code = static_cast<Bytecode>(at[1]);
  if (within(code, kIload, kAload) || within(code, kIstore, kAstore) || code == kRet) {
    return Instruction{code, bci, bci + 4, u2(at + 2), 0};
  }
  if (code != kIinc || bytecode.size() - bci < 6) return std::nullopt;
  return Instruction{code, bci, bci + 6, u2(at + 2), s2(at + 4)};
}

}  // namespace

std::optional<Instruction> decode(Bytes bytecode, Bci bci) {
  if (static_cast<std::size_t>(bci) >= bytecode.size()) return std::nullopt;
  const std::uint8_t* at = &bytecode[bci];
  const int length = kLengths[*at];
  if (length == 0 || bytecode.size() - bci < static_cast<std::size_t>(length)) return std::nullopt;

  const auto code = static_cast<Bytecode>(*at);
  const auto as = [&](Bytecode plain, std::int32_t operand, std::int32_t extra = 0) {
    return Instruction{plain, bci, bci + length, operand, extra};
  };
  // The short forms come in groups of four locals, one group for each type.
  const auto short_form = [&](Bytecode first_short, Bytecode first_plain) {
    const int position = *at - code_of(first_short);
    return as(static_cast<Bytecode>(code_of(first_plain) + position / 4), position % 4);
  };
  if (within(code, kIconstM1, kIconst5)) return as(kSipush, *at - code_of(kIconst0));
  if (within(code, kIload0, kAload3)) return short_form(kIload0, kIload);
  if (within(code, kIstore0, kAstore3)) return short_form(kIstore0, kIstore);
  if (within(code, kIfeq, kJsr) || within(code, kIfnull, kIfnonnull)) return as(code, bci + s2(at + 1));

  switch (code) {
    case kBipush: return as(kSipush, s1(at + 1));
    case kSipush: return as(kSipush, s2(at + 1));
    case kLdcW: return as(kLdc, u2(at + 1));
    case kIinc: return as(kIinc, at[1], s1(at + 2));
    case kGotoW: return as(kGoto, target_of(bci, s4(at + 1)));
    case kJsrW: return as(kJsr, target_of(bci, s4(at + 1)));
    case kInvokeinterface:
    case kMultianewarray: return as(code, u2(at + 1), at[3]);
    case kTableswitch:
    case kLookupswitch: return decode_switch(bytecode, code, bci);
    case kWide: return decode_wide(bytecode, bci);
    default: break;
  }
  if (length == 1) return as(code, 0);
  return as(code, length == 2 ? at[1] : u2(at + 1));
}

void for_each_case(Bytes bytecode, const Instruction& instruction,
                   FunctionRef<void(std::int32_t key, Bci target)> visit) {
  const std::uint8_t* operands = &bytecode[switch_operands(instruction.bci)];
  for (std::int32_t i = 0; i < instruction.extra; ++i) {
    if (instruction.code == kTableswitch) {
      visit(s4(operands + 4) + i, target_of(instruction.bci, s4(operands + 12 + 4 * i)));
    } else {
      visit(s4(operands + 8 + 8 * i), target_of(instruction.bci, s4(operands + 12 + 8 * i)));
    }
  }
}

Type array_type_of(std::int32_t type_code) {
  constexpr std::string_view kLetters = "ZCFDBSIJ";
  constexpr std::int32_t kFirstCode = 4;
  if (type_code < kFirstCode || type_code >= kFirstCode + std::ssize(kLetters)) return Type::kVoid;
  return type_of(kLetters[type_code - kFirstCode]);
}

}  // namespace godwit::vm

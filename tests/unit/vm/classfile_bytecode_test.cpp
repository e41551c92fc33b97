#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "vm/classfile/bytecode.h"

namespace godwit::vm {
namespace {

using enum Bytecode;
using Buffer = std::vector<std::uint8_t>;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::Optional;
using testing::Pair;

constexpr std::uint8_t op(Bytecode code) { return static_cast<std::uint8_t>(code); }

std::optional<Instruction> decode_at(const Buffer& bytes, Bci bci = 0) { return decode(bytes, bci); }

std::vector<std::pair<std::int32_t, Bci>> cases_of(const Buffer& bytes, const Instruction& instruction) {
  std::vector<std::pair<std::int32_t, Bci>> cases;
  for_each_case(bytes, instruction, [&](std::int32_t key, Bci target) { cases.emplace_back(key, target); });
  return cases;
}

TEST(Bytecode, HasTheOpcodesOfTheSpecification) {
  EXPECT_EQ(op(kIload), 0x15);
  EXPECT_EQ(op(kIinc), 0x84);
  EXPECT_EQ(op(kInvokedynamic), 0xBA);
  EXPECT_EQ(op(kJsrW), 0xC9);
}

TEST(Bytecode, GivesEachInstructionInItsPlainestForm) {
  EXPECT_THAT(decode_at({op(kIconstM1)}), Optional(FieldsAre(kSipush, 0, 1, -1, 0)));
  EXPECT_THAT(decode_at({op(kBipush), 0x80}), Optional(FieldsAre(kSipush, 0, 2, -128, 0)));
  EXPECT_THAT(decode_at({op(kDload2)}), Optional(FieldsAre(kDload, 0, 1, 2, 0)));
  EXPECT_THAT(decode_at({op(kAstore3)}), Optional(FieldsAre(kAstore, 0, 1, 3, 0)));
  EXPECT_THAT(decode_at({op(kLdcW), 0xFF, 0xFE}), Optional(FieldsAre(kLdc, 0, 3, 0xFFFE, 0)));
  EXPECT_THAT(decode_at({op(kWide), op(kLload), 1, 2}), Optional(FieldsAre(kLload, 0, 4, 258, 0)));
  EXPECT_THAT(decode_at({op(kWide), op(kIinc), 1, 0, 0xFF, 0}), Optional(FieldsAre(kIinc, 0, 6, 256, -256)));
  EXPECT_THAT(decode_at({op(kMultianewarray), 0, 9, 200}), Optional(FieldsAre(kMultianewarray, 0, 4, 9, 200)));
}

TEST(Bytecode, BranchTargetsAreAbsolute) {
  EXPECT_THAT(decode_at({0, 0, op(kIfnull), 0xFF, 0xFE}, 2), Optional(FieldsAre(kIfnull, 2, 5, 0, 0)));
  EXPECT_THAT(decode_at({0, op(kGotoW), 0, 1, 0, 0}, 1), Optional(FieldsAre(kGoto, 1, 6, 65537, 0)));
}

TEST(Bytecode, SwitchesSkipTheirPadding) {
  const Buffer table{0, op(kTableswitch), 0, 0, 0, 0, 0, 30, 255, 255, 255, 255, 0, 0, 0, 0, 0, 0, 0, 10, 0, 0, 0, 20};
  ASSERT_THAT(decode_at(table, 1), Optional(FieldsAre(kTableswitch, 1, 24, 31, 2)));
  EXPECT_THAT(cases_of(table, *decode_at(table, 1)), ElementsAre(Pair(-1, 11), Pair(0, 21)));

  const Buffer lookup{0, 0, 0, op(kLookupswitch), 0, 0, 0, 5, 0, 0, 0, 1, 0, 0, 1, 0, 255, 255, 255, 253};
  ASSERT_THAT(decode_at(lookup, 3), Optional(FieldsAre(kLookupswitch, 3, 20, 8, 1)));
  EXPECT_THAT(cases_of(lookup, *decode_at(lookup, 3)), ElementsAre(Pair(256, 0)));
}

TEST(Bytecode, RefusesWhatIsMalformed) {
  EXPECT_FALSE(decode_at({0xCA}));
  EXPECT_FALSE(decode_at({op(kNop)}, -1));
  EXPECT_FALSE(decode_at({op(kNop)}, 1));
  EXPECT_FALSE(decode_at({op(kSipush), 0}));
  EXPECT_FALSE(decode_at({op(kWide), op(kGoto), 0, 0}));
  EXPECT_FALSE(decode_at({op(kWide), op(kIinc), 0, 0, 0}));
  EXPECT_FALSE(decode_at({op(kLookupswitch), 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255}));
  // From the least int to the greatest: the count overflows 32 bits to zero.
  EXPECT_FALSE(decode_at({op(kTableswitch), 0, 0, 0, 0, 0, 0, 0, 128, 0, 0, 0, 127, 255, 255, 255}));
}

TEST(Bytecode, NeverEndsPastTheCode) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    Buffer bytes(1 + random() % 40);
    for (std::uint8_t& byte : bytes) byte = random() % 3 == 0 ? random() : 0;
    for (Bci bci = 0; bci < std::ssize(bytes); ++bci) {
      if (const auto instruction = decode_at(bytes, bci)) {
        ASSERT_GT(instruction->next, bci);
        ASSERT_LE(instruction->next, std::ssize(bytes));
      }
    }
  }
}

TEST(Bytecode, NamesTheTypesOfNewArrays) {
  EXPECT_EQ(array_type_of(3), Type::kVoid);
  EXPECT_EQ(array_type_of(4), Type::kBoolean);
  EXPECT_EQ(array_type_of(8), Type::kByte);
  EXPECT_EQ(array_type_of(11), Type::kLong);
  EXPECT_EQ(array_type_of(12), Type::kVoid);
}

}  // namespace
}  // namespace godwit::vm

#include <gtest/gtest.h>

#include <cstdint>

#include "base/fatal.h"
#include "base/text/format.h"

namespace godwit {
namespace {

TEST(Text, FormatsEveryKindOfArgumentWithoutTheFmtLibrary) {
  EXPECT_EQ(format("{} {} {} {}", "a", std::string("b"), std::string_view("c"), 'd'), "a b c d");
  EXPECT_EQ(format("{:#x} {:>4} {}", 255U, -7, INT64_MIN), "0xff   -7 -9223372036854775808");
  EXPECT_EQ(format("{} {:.2f} {}", 0.1, 2.5F, true), "0.1 2.50 true");
}

TEST(FatalDeathTest, AFailedCheckNamesItsPlaceAndCondition) {
  const std::string empty;
  EXPECT_DEATH(GW_CHECK(!empty.empty()), "text_test.cpp:[0-9]+: check failed: !empty.empty");
}

}  // namespace
}  // namespace godwit

#include "base/reservation.h"

#include <gtest/gtest.h>

#include <system_error>

namespace godwit {
namespace {

TEST(Reservation, ReadsAsZeroAndKnowsItsBounds) {
  const Reservation space(kGiB, Reservation::Use::kData);
  auto* last = pointer_to<Word>(space.end() - kWordSize);
  EXPECT_EQ(std::exchange(*last, 1), 0U);
  EXPECT_TRUE(space.contains(space.begin()));
  EXPECT_TRUE(space.contains(address_of(last)));
  EXPECT_FALSE(space.contains(space.begin() - 1));
  EXPECT_FALSE(space.contains(space.end()));
}

TEST(Reservation, LowDataFitsAnImmediate) {
  const Reservation space(kMiB, Reservation::Use::kLowData);
  EXPECT_TRUE(fits<std::int32_t>(space.end()));
}

TEST(Reservation, ThrowsIfTheSystemRefuses) {
  EXPECT_THROW(Reservation(kGiB * kGiB, Reservation::Use::kData), std::system_error);
}

}  // namespace
}  // namespace godwit

#include "base/arena.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace godwit {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST(Arena, BlocksAreZeroedAlignedAndApart) {
  Arena arena;
  std::mt19937 random(1);
  std::vector<std::span<std::uint8_t>> blocks;
  for (int i = 0; i < 250; ++i) {
    const std::size_t size = i % 100 == 50 ? 100 * kKiB : random() % 700 + 1;
    const std::span block(static_cast<std::uint8_t*>(arena.allocate(size)), size);
    ASSERT_EQ(address_of(block.data()) % kWordSize, 0U);
    ASSERT_THAT(block, Each(0));
    std::ranges::fill(block, i);
    blocks.push_back(block);
  }
  for (std::size_t i = 0; i < blocks.size(); ++i) ASSERT_THAT(blocks[i], Each(i));
}

TEST(Arena, ReservesInProportionToUse) {
  Arena arena;
  EXPECT_EQ(arena.reserved(), 0U);
  arena.allocate(1);
  EXPECT_LE(arena.reserved(), kKiB);
  for (std::size_t used = 0; used < kMiB; used += 64) arena.allocate(64);
  EXPECT_GE(arena.reserved(), kMiB);
  EXPECT_LE(arena.reserved(), kMiB + kMiB / 8);
}

TEST(Arena, CopiesOutliveTheirSources) {
  Arena arena;
  const std::span<int> numbers = arena.copy(std::vector{1, 2, 3});
  const std::string_view text = arena.copy_text(std::string(kWordSize, 'x'));
  arena.copy_text("next");
  EXPECT_THAT(numbers, ElementsAre(1, 2, 3));
  EXPECT_STREQ(text.data(), "xxxxxxxx");  // NOLINT(bugprone-suspicious-stringview-data-usage): that is the test.
}

}  // namespace
}  // namespace godwit

#include "gc/memory/region_pool.h"

#include <gtest/gtest.h>

#include "gc/memory/space.h"

namespace godwit::gc {
namespace {

TEST(RegionPool, ReusesWarmRegionsFirstAndFindsRunsAcrossWords) {
  const RegionTable table(256);
  RegionPool pool(table);
  const Region* low = pool.take(60);
  const Region* run = pool.take(70);
  EXPECT_EQ(table.index_of(*run), 60U);
  EXPECT_FALSE(run->is_dirty);
  EXPECT_EQ(pool.take(127), nullptr);

  pool.give_back(*run);
  EXPECT_EQ(pool.take(1), run);
  EXPECT_TRUE(run->is_dirty);
  pool.give_back(*low);
  EXPECT_EQ(table.index_of(*pool.take(61)), 61U);
  EXPECT_EQ(pool.committed(), 130U);
}

TEST(RegionPool, LendsOutNothingThatIsWithdrawn) {
  const RegionTable table(128);
  RegionPool pool(table);
  pool.give_back(*pool.take(70));
  const RegionPool::Stretch top = pool.withdraw(10);
  EXPECT_EQ(top.first, 60U);
  EXPECT_EQ(pool.committed(), 60U);
  EXPECT_EQ(pool.take(61), nullptr);
  EXPECT_EQ(pool.withdraw(100).length, 60U);
  EXPECT_EQ(pool.withdraw(100).length, 0U);

  pool.restore(top);
  const Region* run = pool.take(61);
  EXPECT_EQ(table.index_of(*run), 60U);
  EXPECT_FALSE(run->is_dirty);
}

char& first_byte(const Space& space, std::size_t region) { return *pointer_to<char>(space.regions().begin_of(region)); }

TEST(Space, TradesScatteredRegionsForARunOnlyWhenAsked) {
  Space space({.max_size = 8 * kRegionSize, .collects = false});
  for (int count = 0; count < 8; ++count) space.take_large(kRegionSize);
  for (std::size_t index = 0; index < 8; ++index) first_byte(space, index) = 1;
  for (std::size_t index = 0; index < 8; index += 2) space.free(space.regions()[index]);

  // Its thread holds up pauses here, so nothing slow may happen yet.
  const Region& run = *space.take_large(4 * kRegionSize);
  EXPECT_EQ(space.regions().index_of(run), 8U);
  for (std::size_t index = 0; index < 8; ++index) EXPECT_EQ(first_byte(space, index), 1);
  space.make_up_for(run);
  for (std::size_t index = 0; index < 8; ++index) EXPECT_EQ(first_byte(space, index), index % 2);
}

TEST(Space, UncommitsOnlyWhatStayedIdle) {
  Space space({.max_size = 64 * kRegionSize});
  space.free(*space.take_large(50 * kRegionSize));
  first_byte(space, 3) = first_byte(space, 4) = 1;
  EXPECT_FALSE(space.uncommit_idle());
  space.free(*space.take_large(4 * kRegionSize));
  EXPECT_TRUE(space.uncommit_idle());
  EXPECT_EQ(space.usage().committed, 4 * kRegionSize);
  EXPECT_EQ(first_byte(space, 3), 1);
  EXPECT_EQ(first_byte(space, 4), 0);
}

}  // namespace
}  // namespace godwit::gc

#include "gc/memory/region_pool.h"

#include <gtest/gtest.h>

namespace godwit::gc {
namespace {

TEST(RegionPool, ReusesWarmRegionsFirstAndFindsRunsAcrossWords) {
  const RegionTable table(256);
  RegionPool pool(table, 256);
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

TEST(RegionPool, TradesScatteredRegionsForARun) {
  const RegionTable table(64);
  RegionPool pool(table, 8);
  for (int count = 0; count < 8; ++count) pool.take(1);
  for (std::size_t index = 0; index < 8; index += 2) pool.give_back(table[index]);
  EXPECT_EQ(table.index_of(*pool.take(4)), 8U);
  EXPECT_EQ(pool.committed(), 8U);
}

TEST(RegionPool, UncommitsOnlyWhatStayedIdle) {
  const RegionTable table(64);
  RegionPool pool(table, 64);
  pool.give_back(*pool.take(10));
  char& last = *pointer_to<char>(table.begin_of(9));
  last = 1;
  pool.start_idle_period();
  pool.give_back(*pool.take(4));
  EXPECT_EQ(pool.uncommit_idle(100), 6U);
  EXPECT_EQ(pool.committed(), 4U);
  EXPECT_EQ(last, 0);
}

}  // namespace
}  // namespace godwit::gc

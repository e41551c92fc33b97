#include "jfr/leaks/sample_queue.h"

#include <gtest/gtest.h>

#include <random>

namespace godwit::jfr {
namespace {

/// A sample is its own position.
using Queue = SampleQueue<std::uint64_t>;

constexpr std::size_t kCapacity = 64;

/// Returns how many it added.
std::size_t offer_until(Queue& queue, std::uint64_t& position, std::uint64_t end, std::mt19937_64& random) {
  std::size_t added = 0;
  while ((position += 1 + random() % (32 * kKiB)) < end) {
    if (position < queue.next_position()) continue;
    queue.add(position, std::make_unique<std::uint64_t>(position));
    ++added;
  }
  return added;
}

TEST(SampleQueue, StaysFullAndEvenlySpreadAsTheTotalGrows) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    std::mt19937_64 random(seed);
    Queue queue(kCapacity);
    std::uint64_t position = 0;
    for (std::uint64_t total = 8 * kMiB; total < kGiB; total = total * 5 / 3) {
      offer_until(queue, position, total, random);
      ASSERT_EQ(queue.size(), kCapacity);
      std::uint64_t last = 0;
      for (std::size_t index = 0; index <= kCapacity; ++index) {
        const std::uint64_t next = index == kCapacity ? total : queue[index];
        ASSERT_LT(next - std::exchange(last, next), 3 * total / kCapacity) << seed;
      }
    }
  }
}

TEST(SampleQueue, KeepsTheFewSurvivorsAndSamplesSeldomWhenMostDie) {
  std::mt19937_64 random(1);
  Queue queue(kCapacity);
  std::uint64_t position = 0;
  std::size_t added = 0;
  for (std::uint64_t total = 16 * kMiB; total <= 4 * kGiB; total += 16 * kMiB) {
    added += offer_until(queue, position, total, random);
    queue.remove_if([](std::uint64_t sample) { return sample % 200 != 0; });
  }
  EXPECT_LT(added, 8'000U);
  EXPECT_GT(queue.size(), 15U);
}

TEST(SampleQueue, WithoutRoomWantsNothing) { EXPECT_EQ(Queue(0).next_position(), UINT64_MAX); }

}  // namespace
}  // namespace godwit::jfr

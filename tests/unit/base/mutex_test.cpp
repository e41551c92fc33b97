#include "base/mutex.h"

#include <gtest/gtest.h>

#include <thread>

namespace godwit {
namespace {

/// Two threads count in turns, each waking the other.
class Turns {
 public:
  void play(int parity, int turns) {
    for (int i = 0; i < turns; ++i) {
      const Locked locked(mutex_);
      while (count_ % 2 != parity) changed_.wait(mutex_);
      ++count_;
      changed_.notify_one();
    }
  }

  int count() {
    const Locked locked(mutex_);
    return count_;
  }

 private:
  Mutex mutex_{LockRank::kLeaf};
  Condition changed_;
  int count_ GW_GUARDED_BY(mutex_) = 0;
};

TEST(Condition, WakesAWaiter) {
  Turns turns;
  std::thread other([&] { turns.play(1, 200); });
  turns.play(0, 200);
  other.join();
  EXPECT_EQ(turns.count(), 400);
}

TEST(Condition, GivesUpOnlyAfterItsDeadline) {
  Mutex mutex(LockRank::kLeaf);
  Condition condition;
  const Locked locked(mutex);
  const Nanos deadline = monotonic_now() + kNanosPerMilli;
  while (condition.wait_until(mutex, deadline)) {
  }
  EXPECT_GE(monotonic_now(), deadline);
}

void take_both(Mutex& first, Mutex& second) {
  const Locked outer(first);
  const Locked inner(second);
}

TEST(MutexDeathTest, RefusesLocksOutOfRank) {
  if (!kDebugBuild) GTEST_SKIP() << "Ranks are checked in debug builds.";
  Mutex early(LockRank::kThreadList);
  Mutex late(LockRank::kLeaf);
  take_both(early, late);
  EXPECT_DEATH(take_both(late, early), "out of order");
}

}  // namespace
}  // namespace godwit

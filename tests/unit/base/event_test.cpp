#include "base/event.h"

#include <gtest/gtest.h>

namespace godwit {
namespace {

struct Counted {
  int* total;
};

void add_one(const Counted& event) { *event.total += 1; }
void add_ten(const Counted& event) { *event.total += 10; }

TEST(Event, ReachesItsListenersAndIsNotBuiltWithoutOne) {
  int total = 0;
  int built = 0;
  const auto make = [&] {
    ++built;
    return Counted{&total};
  };

  Channel<Counted>::subscribe(add_one);
  Channel<Counted>::subscribe(add_ten);
  publish(make);
  EXPECT_EQ(total, 11);

  Channel<Counted>::unsubscribe(add_one);
  Channel<Counted>::unsubscribe(add_one);
  publish(make);
  EXPECT_EQ(total, 21);

  Channel<Counted>::unsubscribe(add_ten);
  publish(make);
  EXPECT_EQ(built, 2);
}

}  // namespace
}  // namespace godwit

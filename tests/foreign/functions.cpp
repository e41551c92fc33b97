// C functions with values in every kind of place. Each `relay` passes its value through a callback and changes it.
#include <cerrno>
#include <cstdint>
#include <thread>

namespace {

template <typename First, typename Second>
struct Pair {
  First first;
  Second second;
};

struct Large {
  std::int64_t first;
  double second;
  std::int64_t third;
};

template <typename Struct>
Struct relay(Struct (*callback)(Struct), Struct value) {
  value.first += 1;
  value = callback(value);
  value.second *= 2;
  return value;
}

}  // namespace

#define RELAY(name, ...) extern "C" __attribute__((visibility("default"))) const auto relay_##name = relay<__VA_ARGS__>

#define EXPORTED extern "C" __attribute__((visibility("default")))

RELAY(ints, Pair<int, int>);
RELAY(floats, Pair<float, float>);
RELAY(longs, Pair<long, long>);
RELAY(doubles, Pair<double, double>);
RELAY(long_double, Pair<long, double>);
RELAY(double_long, Pair<double, long>);
RELAY(large, Large);

using Many = double(std::int8_t, float, std::int16_t, double, int, float, long, double, bool, float, char16_t, double,
                    int, float, long, double, std::int8_t, float, std::int16_t, double);

/// More of both kinds than there are registers.
EXPORTED double relay_many(Many* callback, std::int8_t a, float b, std::int16_t c, double d, int e, float f, long g,
                           double h, bool i, float j, char16_t k, double l, int m, float n, long o, double p,
                           std::int8_t q, float r, std::int16_t s, double t) {
  return callback(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t) + t;
}

EXPORTED std::int8_t negate_byte(std::int8_t value) { return static_cast<std::int8_t>(-value); }

EXPORTED int fail_with(int error) {
  errno = error;
  return -1;
}

EXPORTED void double_all(int* values, int count) {
  for (int i = 0; i < count; ++i) values[i] *= 2;
}

EXPORTED void call(void (*callback)()) { callback(); }

EXPORTED void call_twice_in_new_thread(void (*callback)()) {
  std::thread([&] {
    callback();
    callback();
  }).join();
}

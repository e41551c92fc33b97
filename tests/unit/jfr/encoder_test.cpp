#include "jfr/output/encoder.h"

#include <gtest/gtest.h>

namespace godwit::jfr {
namespace {

using namespace std::literals;

std::string encoded(std::uint64_t value) {
  Encoder out;
  out.number(value);
  return std::string(out.bytes());
}

TEST(Encoder, NumbersTakeSevenBitsAByteLowBitsFirst) {
  EXPECT_EQ(encoded(0), "\0"sv);
  EXPECT_EQ(encoded(127), "\x7f");
  EXPECT_EQ(encoded(128), "\x80\x01");
  EXPECT_EQ(encoded(300), "\xac\x02");
}

TEST(Encoder, TheNinthByteHoldsEightBits) {
  EXPECT_EQ(encoded((1ULL << 56U) - 1), "\xff\xff\xff\xff\xff\xff\xff\x7f");
  EXPECT_EQ(encoded(1ULL << 63U), std::string(9, '\x80'));
  EXPECT_EQ(encoded(~0ULL), std::string(9, '\xff'));
}

TEST(Encoder, EveryLengthOfNumberIsRight) {
  for (unsigned bits = 1; bits <= 64; ++bits) {
    const std::uint64_t value = (0xD3A5'C96B'5E17'F48D | 1ULL << 63U) >> (64 - bits);
    std::string expected;
    std::uint64_t rest = value;
    for (; expected.size() < 8 && rest >= 0x80; rest >>= 7U) expected += static_cast<char>(rest | 0x80U);
    EXPECT_EQ(encoded(value), expected + static_cast<char>(rest)) << bits;
  }
}

TEST(Encoder, NearNumbersAreEncodedLikeAnyOthers) {
  Encoder near;
  std::string expected;
  NearNumbers numbers;
  for (unsigned bits = 0; bits < 64; ++bits) {
    for (const std::int64_t step : {-2, -1, 0, 1, 127, 128, 16383, 16384, 16385, 5}) {
      const std::uint64_t value = (1ULL << bits) + step;
      near.write(0, [&](ByteCursor& out) { numbers.put(value, out); });
      expected += encoded(value);
    }
  }
  EXPECT_EQ(near.bytes(), expected);
}

TEST(Encoder, ANegativeIntTakesFiveBytes) {
  Encoder out;
  out.int32(-1);
  EXPECT_EQ(out.bytes(), "\xff\xff\xff\xff\x0f");
}

TEST(Encoder, StringsHaveATagAndALengthInBytes) {
  Encoder out;
  out.string("é");
  out.string("");
  out.null_string();
  EXPECT_EQ(out.bytes(), "\x03\x02\xc3\xa9\x03\0\0"sv);
}

TEST(Encoder, HeaderFieldsAreBigEndian) {
  Encoder out;
  out.big_endian(0x0102, 3);
  EXPECT_EQ(out.bytes(), "\0\x01\x02"sv);
}

TEST(Encoder, ARecordsSizeCountsItself) {
  for (const std::size_t size : {1, 126, 127, 128, 16381, 16382, 16383, 16384}) {
    Encoder body;
    body.raw(std::string(size, 'x'));
    Encoder out;
    out.record(body);
    EXPECT_EQ(out.bytes(), encoded(out.size()).append(body.bytes())) << size;
  }
}

}  // namespace
}  // namespace godwit::jfr

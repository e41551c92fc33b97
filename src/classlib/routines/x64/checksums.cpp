// CRC32 and CRC32C, by carry-less multiplication.
//
// A CRC is a remainder of polynomials, so a block may be replaced by any other that leaves the same one. Multiplying by
// a constant moves 16 bytes forwards, onto later bytes, until only the last 16 are left for a table to finish.

#include <immintrin.h>

#include <span>

#include "classlib/routines/routines.h"
#include "vm/code/routines.h"

namespace godwit::classlib {
namespace {

using std::int32_t;
using std::uint32_t;
using Bytes = std::span<const std::uint8_t>;
using Result = std::optional<uint32_t>;

/// Polynomials have their highest power in the lowest bit.
template <uint32_t kPolynomial>
class Crc {
 public:
  static uint32_t add_byte(uint32_t state, std::uint8_t byte) { return kTable[(state ^ byte) & 0xFFU] ^ (state >> 8U); }

  static Result add(uint32_t state, Address start, int32_t count) {
    if (std::cmp_greater(count, vm::Routine::kMostBytes)) return std::nullopt;
    Bytes bytes(pointer_to<std::uint8_t>(start), std::max(count, 0));
    if (bytes.size() >= kLanes * kBlock) state = add_blocks(state, bytes);
    for (const std::uint8_t byte : bytes) state = add_byte(state, byte);
    return state;
  }

 private:
  static constexpr std::size_t kBlock = sizeof(__m128i);
  static constexpr std::size_t kLanes = 4;  // To hide the latency of a multiplication.

  static constexpr uint32_t times_x(uint32_t value, std::size_t power) {
    for (; power > 0; --power) value = (value >> 1U) ^ ((value & 1U) != 0 ? kPolynomial : 0);
    return value;
  }

  static constexpr auto kTable = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < table.size(); ++byte) table[byte] = times_x(byte, 8);
    return table;
  }();

  static __m128i take_block(Bytes& bytes) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(std::exchange(bytes, bytes.subspan(kBlock)).data()));
  }

  template <std::size_t kBytesAhead>
  [[gnu::target("pclmul")]] static __m128i fold(__m128i block, __m128i onto) {
    constexpr uint32_t kOne = 1U << 31U;
    constexpr std::int64_t kForLow = std::int64_t{times_x(kOne, 8 * kBytesAhead + 32)} * 2;
    constexpr std::int64_t kForHigh = std::int64_t{times_x(kOne, 8 * kBytesAhead - 32)} * 2;
    const __m128i factors = _mm_set_epi64x(kForHigh, kForLow);
    return _mm_clmulepi64_si128(block, factors, 0x00) ^ _mm_clmulepi64_si128(block, factors, 0x11) ^ onto;
  }

  /// Leaves fewer bytes than a block.
  [[gnu::target("pclmul")]] static uint32_t add_blocks(uint32_t state, Bytes& bytes) {
    __m128i lanes[kLanes];  // NOLINT(modernize-avoid-c-arrays): a template would drop the type's alignment.
    for (__m128i& lane : lanes) lane = take_block(bytes);
    lanes[0] ^= _mm_cvtsi32_si128(static_cast<int>(state));
    while (bytes.size() >= kLanes * kBlock) {
#pragma GCC unroll 4
      for (__m128i& lane : lanes) lane = fold<kLanes * kBlock>(lane, take_block(bytes));
    }
    __m128i last = lanes[0];
    for (std::size_t lane = 1; lane < kLanes; ++lane) last = fold<kBlock>(last, lanes[lane]);
    while (bytes.size() >= kBlock) last = fold<kBlock>(last, take_block(bytes));
    uint32_t rest = 0;
    for (const std::uint8_t byte : std::bit_cast<std::array<std::uint8_t, kBlock>>(last)) rest = add_byte(rest, byte);
    return rest;
  }
};

using Zip = Crc<0xEDB88320>;
using Castagnoli = Crc<0x82F63B78>;

// The library has checked every range. CRC32 keeps the complement of the state, and CRC32C the state itself.

uint32_t zip_byte(uint32_t value, std::uint8_t byte) { return ~Zip::add_byte(~value, byte); }

Result zip_array(uint32_t value, Address array, int32_t start, int32_t count) {
  const Result state = Zip::add(~value, array + vm::Array::kDataOffset + start, count);
  return state ? Result(~*state) : state;
}

Result castagnoli_array(uint32_t state, Address array, int32_t start, int32_t end) {
  return Castagnoli::add(state, array + vm::Array::kDataOffset + start, end - start);
}

}  // namespace

void register_checksums() {
  vm::register_routine("java/util/zip/CRC32", "update", "(II)I", vm::kRoutine<zip_byte>);
  vm::register_routine("java/util/zip/CRC32", "updateBytes0", {}, vm::kRoutine<zip_array>);
  vm::register_routine("java/util/zip/CRC32C", "updateBytes", {}, vm::kRoutine<castagnoli_array>);
}

}  // namespace godwit::classlib

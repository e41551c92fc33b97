// Comparing, searching, hashing and converting the arrays behind strings. The loops are written so that the C++
// compiler vectorises them.

#include <algorithm>
#include <cstring>
#include <span>

#include "classlib/routines/routines.h"
#include "vm/code/routines.h"

namespace godwit::classlib {
namespace {

using std::int32_t;
using std::uint8_t;
using vm::Array;
using vm::kRoutine;
using vm::Routine;
using Index = std::optional<int32_t>;

/// Elements of a primitive array, seen as Ts: a UTF-16 string keeps its chars in a byte[]. Null if the array is null,
/// or the range is out of bounds or too long.
template <typename T>
T* range_of(Array* array, int32_t start, int32_t count) {
  if (array == nullptr || (start | count) < 0 || count * sizeof(T) > Routine::kMostBytes) return nullptr;
  const std::size_t bytes = static_cast<std::size_t>(array->length) << array->shape().element_shift;
  if ((std::size_t{0} + start + count) * sizeof(T) > bytes) return nullptr;
  return &array->at<T>(Array::kDataOffset) + start;
}

/// The first index that passes the test, or `count`. A block has no branch in it, and so becomes a few instructions.
template <typename Test>
int32_t find_index(int32_t count, Test test) {
  constexpr int32_t kBlock = 32;
  std::ptrdiff_t index = 0;
  for (; index + kBlock <= count; index += kBlock) {
    uint8_t found = 0;
    for (std::ptrdiff_t i = 0; i < kBlock; ++i) found |= test(index + i) ? 1 : 0;
    if (found != 0) break;
  }
  while (index < count && !test(index)) ++index;
  return static_cast<int32_t>(index);
}

// Comparing.

std::optional<bool> are_equal(Array* left, Array* right) {
  if (left->length != right->length) return false;
  if (std::cmp_greater(left->length, Routine::kMostBytes)) return std::nullopt;
  return std::memcmp(left->elements<uint8_t>().data(), right->elements<uint8_t>().data(), left->length) == 0;
}

/// A negative result is the complement of how many elements were left unread. Memory that has no base may be a file
/// that is cut short meanwhile, and only generated code survives that.
Index mismatch(Address left_base, Address left_offset, Address right_base, Address right_offset, int32_t count,
               int32_t element_shift) {
  const std::size_t bytes = static_cast<std::size_t>(count) << element_shift;
  if (bytes > Routine::kMostBytes || left_base == 0 || right_base == 0) return std::nullopt;
  const auto* left = pointer_to<uint8_t>(left_base + left_offset);
  const auto* right = pointer_to<uint8_t>(right_base + right_offset);
  const int32_t index = find_index(static_cast<int32_t>(bytes), [&](std::ptrdiff_t i) { return left[i] != right[i]; });
  return std::cmp_equal(index, bytes) ? ~0 : index >> element_shift;
}

// Searching.

template <typename Char>
Index index_of_char(Array* text, int32_t wanted, int32_t start, int32_t end) {
  if (end <= start) return -1;
  const Char* chars = range_of<Char>(text, start, end - start);
  if (chars == nullptr || std::cmp_not_equal(static_cast<std::make_unsigned_t<Char>>(wanted), wanted))
    return std::nullopt;
  const int32_t index =
      find_index(end - start, [&](std::ptrdiff_t i) { return chars[i] == static_cast<Char>(wanted); });
  return start + index == end ? -1 : start + index;
}

Index index_of_latin1(Array* text, int32_t text_length, Array* pattern, int32_t pattern_length, int32_t start) {
  const char* chars = start >= 0 ? range_of<char>(text, start, text_length - start) : nullptr;
  const char* wanted = range_of<char>(pattern, 0, pattern_length);
  if (chars == nullptr || wanted == nullptr || pattern_length == 0) return std::nullopt;
  const auto* found = static_cast<const char*>(memmem(chars, text_length - start, wanted, pattern_length));
  return found == nullptr ? -1 : start + static_cast<int32_t>(found - chars);
}

Index count_ascii(Array* array, int32_t start, int32_t count) {
  const std::int8_t* bytes = range_of<std::int8_t>(array, start, count);
  if (bytes == nullptr) return std::nullopt;
  return find_index(count, [&](std::ptrdiff_t i) { return bytes[i] < 0; });
}

// Converting.

/// Copies chars up to the first that is above `kLargest`, and returns how many that were.
template <typename From, typename To, unsigned kLargest = 0xFFFF>
Index convert(Array* source, int32_t source_start, Array* target, int32_t target_start, int32_t count) {
  const From* from = range_of<From>(source, source_start, count);
  To* to = range_of<To>(target, target_start, count);
  if (from == nullptr || to == nullptr || source == target) return std::nullopt;
  const int32_t fitting =
      kLargest == 0xFFFF ? count : find_index(count, [&](std::ptrdiff_t i) { return from[i] > kLargest; });
  std::copy_n(from, fitting, to);
  return fitting;
}

template <typename T>
vm::Done fill(Array* array, T value) {
  T* elements = array != nullptr ? range_of<T>(array, 0, array->length) : nullptr;
  if (elements == nullptr) return std::nullopt;
  std::fill_n(elements, array->length, value);
  return true;
}

// Hashing.

/// `hash = 31 * hash + element`, in independent lanes.
template <typename T>
Index polynomial_hash(Array* array, int32_t start, int32_t count, std::uint32_t hash) {
  constexpr int kLanes = 32;
  static constexpr auto kPowers = [] {
    std::array<std::uint32_t, kLanes + 1> descending{};
    for (std::uint32_t i = 0, power = 1; i <= kLanes; ++i, power *= 31) descending[kLanes - i] = power;
    return descending;
  }();
  const T* next = range_of<T>(array, start, count);
  if (next == nullptr) return std::nullopt;
  if (count >= kLanes) {
    std::array<std::uint32_t, kLanes> lanes{};
    lanes.back() = std::exchange(hash, 0);
    for (; count >= kLanes; count -= kLanes, next += kLanes) {
      for (int i = 0; i < kLanes; ++i) lanes[i] = lanes[i] * kPowers[0] + next[i];
    }
    for (int i = 0; i < kLanes; ++i) hash += lanes[i] * kPowers[i + 1];
  }
  for (; count > 0; --count) hash = 31 * hash + *next++;
  return static_cast<int32_t>(hash);
}

Index hash_code(Array* array, int32_t start, int32_t count, std::uint32_t hash, int32_t type_code) {
  switch (type_code) {  // The codes of `newarray`, where that of boolean means unsigned bytes.
    case 4: return polynomial_hash<uint8_t>(array, start, count, hash);
    case 5: return polynomial_hash<char16_t>(array, start, count, hash);
    case 8: return polynomial_hash<std::int8_t>(array, start, count, hash);
    case 9: return polynomial_hash<std::int16_t>(array, start, count, hash);
    case 10: return polynomial_hash<int32_t>(array, start, count, hash);
    default: return std::nullopt;
  }
}

}  // namespace

void register_array_routines() {
  using vm::register_routine;
  constexpr std::string_view kLatin1 = "java/lang/StringLatin1";
  constexpr std::string_view kUtf16 = "java/lang/StringUTF16";
  constexpr std::string_view kCoding = "java/lang/StringCoding";
  constexpr std::string_view kSupport = "jdk/internal/util/ArraysSupport";
  constexpr std::string_view kArrays = "java/util/Arrays";
  constexpr vm::Effect kWrites = vm::Effect::kWritesArrays;

  register_routine(kLatin1, "equals", "([B[B)Z", kRoutine<are_equal>);
  register_routine(kSupport, "vectorizedMismatch", {}, kRoutine<mismatch>);
  register_routine(kSupport, "vectorizedHashCode", {}, kRoutine<hash_code>);
  register_routine(kLatin1, "indexOfChar", {}, kRoutine<index_of_char<uint8_t>>);
  register_routine(kUtf16, "indexOfChar", {}, kRoutine<index_of_char<char16_t>>);
  register_routine(kLatin1, "indexOf", "([BI[BII)I", kRoutine<index_of_latin1>);
  register_routine(kCoding, "countPositives", "([BII)I", kRoutine<count_ascii>);
  for (const std::string_view descriptor : {"([BI[CII)V", "([BI[BII)V"}) {
    register_routine(kLatin1, "inflate", descriptor, kRoutine<convert<uint8_t, char16_t>, kWrites>);
  }
  for (const std::string_view descriptor : {"([CI[BII)I", "([BI[BII)I"}) {
    register_routine(kUtf16, "compress", descriptor, kRoutine<convert<char16_t, uint8_t, 0xFF>, kWrites>);
  }
  register_routine(kCoding, "implEncodeISOArray", {}, kRoutine<convert<char16_t, uint8_t, 0xFF>, kWrites>);
  register_routine(kCoding, "implEncodeAsciiArray", {}, kRoutine<convert<char16_t, uint8_t, 0x7F>, kWrites>);
  register_routine(kArrays, "fill", "([ZZ)V", kRoutine<fill<uint8_t>, kWrites>);
  register_routine(kArrays, "fill", "([BB)V", kRoutine<fill<uint8_t>, kWrites>);
  register_routine(kArrays, "fill", "([CC)V", kRoutine<fill<char16_t>, kWrites>);
  register_routine(kArrays, "fill", "([II)V", kRoutine<fill<int32_t>, kWrites>);
  register_routine(kArrays, "fill", "([JJ)V", kRoutine<fill<Word>, kWrites>);
  register_routine(kArrays, "fill", "([DD)V", kRoutine<fill<Word>, kWrites>);
}

}  // namespace godwit::classlib

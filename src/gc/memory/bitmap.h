// One bit for each word of the heap, in memory that costs nothing until it is written.
#pragma once

#include <sys/mman.h>

#include <atomic>
#include <bit>

#include "base/reservation.h"
#include "gc/memory/region.h"

namespace godwit::gc {

inline constexpr std::size_t kBitsPerWord = 64;

/// The stretch of heap that one word of a bitmap describes.
inline constexpr std::size_t kBlockSize = kBitsPerWord * kWordSize;

/// The bit that stands for `address` within its block.
constexpr Word bit_in_block(Address address) { return Word{1} << (address / kWordSize % kBitsPerWord); }

/// Visits, in order, the addresses that `bits` picks from a block.
template <typename Visit>
void for_each_in_block(Address block, Word bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(block + std::countr_zero(bits) * kWordSize);
}

/// Gives back the memory of a side table, from the first whole page after `kept` bytes. It then reads as zero.
inline void discard(const Reservation& table, std::size_t kept = 0) {
  constexpr std::size_t kPageSize = 4 * kKiB;
  const std::size_t start = std::min(align_up(kept, kPageSize), table.size());
  madvise(pointer_to<void>(table.begin() + start), table.size() - start, MADV_DONTNEED);
}

class Bitmap {
 public:
  Bitmap(Address heap_begin, std::size_t heap_size)
      : words_(heap_size / kBitsPerWord, Reservation::Use::kData),
        origin_(words_.begin() - heap_begin / kBitsPerWord) {}

  /// For one that is read at random all over a large heap. A refusal only costs speed.
  void use_huge_pages() { madvise(pointer_to<void>(words_.begin()), words_.size(), MADV_HUGEPAGE); }

  void prefetch(Address address) const { __builtin_prefetch(&word_for(address)); }
  Word bits_for(Address address) const { return word_for(address).load(std::memory_order_acquire); }
  bool test(Address address) const { return (bits_for(address) & bit_in_block(address)) != 0; }

  /// These three return whether they changed the bit.
  bool set(Address address) {
    const Word bit = bit_in_block(address);
    return !test(address) && (word_for(address).fetch_or(bit) & bit) == 0;
  }
  bool clear(Address address) {
    const Word bit = bit_in_block(address);
    return test(address) && (word_for(address).fetch_and(~bit) & bit) != 0;
  }
  /// For a bitmap's only writer, which can do without a locked instruction.
  bool set_alone(Address address) {
    const Word bits = bits_for(address);
    if ((bits & bit_in_block(address)) != 0) return false;
    word_for(address).store(bits | bit_in_block(address), std::memory_order_release);
    return true;
  }

  /// Nobody may be setting bits in the region.
  void clear_region(Address begin) {
    for (Address block = begin; block < begin + kRegionSize; block += kBlockSize) {
      word_for(block).store(0, std::memory_order_relaxed);
    }
  }

  /// All its bits are clear, and nobody is setting any.
  void uncommit() { discard(words_); }

  template <typename Visit>
  void for_each_in_region(Address begin, Visit visit) const {
    for (Address block = begin; block < begin + kRegionSize; block += kBlockSize) {
      for_each_in_block(block, bits_for(block), visit);
    }
  }

 private:
  std::atomic<Word>& word_for(Address address) const {
    return *pointer_to<std::atomic<Word>>(origin_ + address / kBlockSize * kWordSize);
  }

  Reservation words_;
  Address origin_;  // Where the word for address 0 would be.
};

}  // namespace godwit::gc

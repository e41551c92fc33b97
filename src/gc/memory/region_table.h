// The heap's one mapping, and the way from an address in it to its Region and back.
#pragma once

#include <sys/mman.h>

#include "base/fatal.h"
#include "base/reservation.h"
#include "gc/memory/region.h"

namespace godwit::gc {

class RegionTable {
 public:
  static constexpr std::size_t kHugePageSize = 2 * kMiB;

  explicit RegionTable(std::size_t count)
      : memory_(count * kRegionSize + kHugePageSize, Reservation::Use::kData),
        entries_(count * sizeof(Region), Reservation::Use::kData),
        begin_(align_up(memory_.begin(), kHugePageSize)),
        size_(count * kRegionSize) {
    GW_CHECK(address_in(colored(memory_.end(), 0)) == memory_.end());
    madvise(pointer_to<void>(begin_), size_, MADV_HUGEPAGE);  // A refusal only costs speed.
  }

  Address begin() const { return begin_; }
  std::size_t size() const { return size_; }
  std::size_t count() const { return size_ / kRegionSize; }
  bool contains(Address address) const { return address - begin_ < size_; }

  Region& operator[](std::size_t index) const { return pointer_to<Region>(entries_.begin())[index]; }
  std::size_t index_of(Address address) const { return (address - begin_) / kRegionSize; }
  std::size_t index_of(const Region& region) const { return &region - &(*this)[0]; }
  Region& region_of(Address address) const { return (*this)[index_of(address)]; }
  Address begin_of(std::size_t index) const { return begin_ + index * kRegionSize; }
  Address begin_of(const Region& region) const { return begin_of(index_of(region)); }

 private:
  Reservation memory_;
  Reservation entries_;
  Address begin_;
  std::size_t size_;
};

}  // namespace godwit::gc

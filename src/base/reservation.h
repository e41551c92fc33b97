// A range of address space that reads as zero and takes memory only where it is written.
#pragma once

#include "base/bits.h"

namespace godwit {

class Reservation : Pinned {
 public:
  enum class Use : std::uint8_t {
    kData,
    kLowData,  // Below 2 GiB, so that an address fits an instruction's immediate.
    kCode,
  };

  /// Throws std::system_error if the system refuses.
  Reservation(std::size_t size, Use use);
  ~Reservation();

  Address begin() const { return begin_; }
  Address end() const { return begin_ + size_; }
  std::size_t size() const { return size_; }
  bool contains(Address address) const { return address - begin_ < size_; }

 private:
  Address begin_;
  std::size_t size_;
};

}  // namespace godwit

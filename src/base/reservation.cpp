#include "base/reservation.h"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

#include "base/text/format.h"

namespace godwit {
namespace {

Address map(std::size_t size, Reservation::Use use) {
  const int protection = PROT_READ | PROT_WRITE | (use == Reservation::Use::kCode ? PROT_EXEC : 0);
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (use == Reservation::Use::kLowData ? MAP_32BIT : 0);
  void* memory = mmap(nullptr, size, protection, flags, -1, 0);
  if (memory == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr): inside the system's macro.
    throw std::system_error(errno, std::generic_category(), format("could not reserve {} KB", size / kKiB));
  }
  return address_of(memory);
}

}  // namespace

Reservation::Reservation(std::size_t size, Use use) : begin_(map(size, use)), size_(size) {}

Reservation::~Reservation() { munmap(pointer_to<void>(begin_), size_); }

}  // namespace godwit

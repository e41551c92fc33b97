#include "base/allocator.h"

#include <malloc.h>
#include <sys/resource.h>

#include "base/bits.h"

namespace godwit {
namespace {

constexpr std::size_t kRoomForTheVm = 128 * kMiB;

/// The priority puts it before the initialisers of static objects, which allocate.
[[gnu::constructor(101)]] void choose_allocator() {
  uses_c_allocator = address_space_limit() != SIZE_MAX;
  if (uses_c_allocator) mallopt(M_ARENA_MAX, 1);  // Each further arena would take 64 MiB.
}

}  // namespace

constinit bool uses_c_allocator = false;

std::size_t address_space_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : SIZE_MAX;
}

bool can_spare(std::size_t size) {
  if (!uses_c_allocator) return true;
  // Unlike a mapping, this also finds what has been freed and not given back to the system.
  void* volatile trial = size < SIZE_MAX - kRoomForTheVm ? std::malloc(size + kRoomForTheVm) : nullptr;
  const bool has_room = trial != nullptr;
  std::free(trial);
  return has_room;
}

}  // namespace godwit

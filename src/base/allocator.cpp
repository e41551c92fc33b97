#include "base/allocator.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/bits.h"

namespace godwit {
namespace {

constexpr std::size_t kRoomForTheVm = 128 * kMiB;

/// The launcher starts a thread for the VM, which writes several MiB of metadata at once. Faulting that in by small
/// pages is an eighth of a short run, so mimalloc gets one segment of huge pages for the next thread that needs one.
void offer_huge_segment() {
  constexpr std::size_t kSegmentSize = 32 * kMiB;
  [[maybe_unused]] static const void* const from_this_threads_segment = mi_malloc(1);
  const void* room =
      mmap(nullptr, 3 * kSegmentSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) return;  // NOLINT(performance-no-int-to-ptr): inside the system's macro.
  void* segment = pointer_to<void>(align_up(address_of(room), 2 * kSegmentSize));
  madvise(segment, kSegmentSize, MADV_HUGEPAGE);  // A refusal only costs speed.
  mi_manage_os_memory(segment, kSegmentSize, /*is_committed=*/true, /*is_large=*/false, /*is_zero=*/true,
                      /*numa_node=*/-1);
}

/// The priority puts it before the initialisers of static objects, which allocate.
[[gnu::constructor(101)]] void choose_allocator() {
  uses_c_allocator = address_space_limit() != SIZE_MAX;
  if (!uses_c_allocator) return offer_huge_segment();
  mallopt(M_ARENA_MAX, 1);  // Each further arena would take 64 MiB.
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

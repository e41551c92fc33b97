#include "base/arena.h"

#include <atomic>

#include "base/allocator.h"
#include "base/process.h"

namespace godwit {
namespace {

constexpr std::size_t kSmallestChunk = 1 * kKiB;
constexpr std::size_t kLargestChunk = 64 * kKiB;

std::atomic<std::size_t> total_reserved = 0;

}  // namespace

std::size_t Arena::reserved_by_all() { return total_reserved; }

Arena::~Arena() {
  total_reserved -= reserved_;
  while (newest_ != nullptr) free_native(std::exchange(newest_, newest_->previous));
}

void Arena::grow(std::size_t needed) {
  const std::size_t size = std::max(needed + sizeof(Chunk), std::clamp(reserved_, kSmallestChunk, kLargestChunk));
  void* memory = allocate_native_zeroed(size);
  if (memory == nullptr) out_of_native_memory();
  newest_ = new (memory) Chunk{newest_};
  top_ = address_of(newest_ + 1);
  end_ = address_of(newest_) + size;
  reserved_ += size;
  total_reserved += size;
}

}  // namespace godwit

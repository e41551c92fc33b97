#include "vm/code/code_cache.h"

#include <atomic>

#include "base/reservation.h"
#include "vm/code/compiled_code.h"

namespace godwit::vm {
namespace {

/// No two pieces of code share a granule, so one table entry for each finds the code in a single step.
constexpr std::size_t kGranule = 64;

using Owner = std::atomic<CompiledCode*>;

struct CodeCache {
  Reservation code;
  Reservation owners;
  std::atomic<std::size_t> used = 0;

  explicit CodeCache(std::size_t size)
      : code(size, Reservation::Use::kCode), owners(size / kGranule * sizeof(Owner), Reservation::Use::kData) {}

  Owner& owner_of(Address pc) const { return pointer_to<Owner>(owners.begin())[(pc - code.begin()) / kGranule]; }
};

CodeCache* cache = nullptr;

}  // namespace

void create_code_cache(std::size_t size) { cache = new CodeCache(align_up(size, kGranule)); }

Address allocate_code(std::size_t size) {
  const std::size_t padded = align_up(size, kGranule);
  const std::size_t offset = cache->used.fetch_add(padded);
  return offset + padded <= cache->code.size() ? cache->code.begin() + offset : 0;
}

void register_code(CompiledCode& code) {
  for (Address pc = code.begin; pc < code.begin + code.size; pc += kGranule) {
    cache->owner_of(pc).store(&code, std::memory_order_release);
  }
}

CompiledCode* find_code(Address pc) {
  return cache->code.contains(pc) ? cache->owner_of(pc).load(std::memory_order_acquire) : nullptr;
}

void for_each_code(FunctionRef<void(CompiledCode&)> visit) {
  const Address end = cache->code.begin() + std::min(cache->used.load(), cache->code.size());
  for (Address pc = cache->code.begin(); pc < end; pc += kGranule) {
    if (CompiledCode* code = find_code(pc); code != nullptr && code->begin == pc) visit(*code);
  }
}

}  // namespace godwit::vm

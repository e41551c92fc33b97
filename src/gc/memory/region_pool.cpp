#include "gc/memory/region_pool.h"

#include <algorithm>

#include "gc/memory/bitmap.h"

namespace godwit::gc {
namespace {

Word bit_of(std::size_t index) { return Word{1} << (index % kBitsPerWord); }
bool contains(const std::vector<Word>& set, std::size_t index) {
  return (set[index / kBitsPerWord] & bit_of(index)) != 0;
}
void insert(std::vector<Word>& set, std::size_t index) { set[index / kBitsPerWord] |= bit_of(index); }
void erase(std::vector<Word>& set, std::size_t index) { set[index / kBitsPerWord] &= ~bit_of(index); }

}  // namespace

RegionPool::RegionPool(const RegionTable& table)
    : table_(table), free_(table.count() / kBitsPerWord, ~Word{0}), warm_(free_.size()) {
  GW_CHECK(table.count() % kBitsPerWord == 0);
}

std::optional<std::size_t> RegionPool::find_run(const Set& set, std::size_t end, std::size_t length) {
  std::size_t start = 0;
  for (std::size_t index = 0; index < end;) {
    const Word rest = set[index / kBitsPerWord] >> (index % kBitsPerWord);
    if ((rest & 1) != 0) {
      index += std::countr_one(rest);
      if (index - start >= length) return start;
    } else {
      index = rest == 0 ? align_up(index + 1, kBitsPerWord) : index + std::countr_zero(rest);
      start = index;
    }
  }
  return std::nullopt;
}

Region* RegionPool::take(std::size_t length) {
  auto first = warm() >= length ? find_run(warm_, touched_, length) : std::nullopt;
  if (!first) first = find_run(free_, table_.count(), length);
  if (!first) return nullptr;

  for (std::size_t index = *first; index < *first + length; ++index) {
    table_[index].is_dirty = contains(warm_, index);
    if (!table_[index].is_dirty) ++committed_;
    erase(free_, index);
    erase(warm_, index);
  }
  table_[*first].run_length = length;
  touched_ = std::max(touched_, *first + length);
  used_ += length;
  idle_ = std::min(idle_, warm());
  return &table_[*first];
}

void RegionPool::give_back(const Region& first) {
  for (std::size_t offset = 0; offset < first.run_length; ++offset) {
    insert(free_, table_.index_of(first) + offset);
    insert(warm_, table_.index_of(first) + offset);
  }
  used_ -= first.run_length;
}

// From the top down, and neighbours together, so that huge pages go whole.
RegionPool::Stretch RegionPool::withdraw(std::size_t limit) {
  if (warm() == 0) return {};
  std::size_t word = (touched_ - 1) / kBitsPerWord;
  while (warm_[word] == 0) --word;
  Stretch stretch{word * kBitsPerWord + std::bit_width(warm_[word]), 0};
  for (; stretch.length < limit && stretch.first > 0 && contains(warm_, stretch.first - 1); ++stretch.length) {
    erase(warm_, --stretch.first);
    erase(free_, stretch.first);
  }
  committed_ -= stretch.length;
  idle_ = std::min(idle_, warm());
  return stretch;
}

void RegionPool::restore(Stretch emptied) {
  for (std::size_t index = emptied.first; index < emptied.first + emptied.length; ++index) insert(free_, index);
}

}  // namespace godwit::gc

// A bounded set of samples that stays spread evenly over all the bytes ever allocated.
//
// A sample has a position, the number of bytes allocated up to and with its object, and stands for the span back to the
// sample before it. When one goes, the next thereby takes over its span. A full queue gives up the shortest span, and
// only for a longer one.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "base/bits.h"

namespace godwit::jfr {

/// Not thread-safe.
template <typename Sample>
class SampleQueue {
 public:
  explicit SampleQueue(std::size_t capacity) : capacity_(capacity) {}

  std::size_t size() const { return entries_.size(); }
  Sample& operator[](std::size_t index) const { return *entries_[index].sample; }

  /// The least position at which a sample is wanted.
  std::uint64_t next_position() const {
    if (capacity_ == 0) return UINT64_MAX;
    const std::uint64_t last = entries_.empty() ? 0 : entries_.back().position;
    const std::uint64_t gap = std::min(last_added_ / (capacity_ * kOversampling), longest_gap_);
    return std::max(last_added_ + gap, size() < capacity_ ? 0 : last + span_of(shortest_) + 1);
  }

  /// Of a program that allocates very fast, no more than a sample in a few milliseconds is wanted in the long run.
  void set_pace(std::uint64_t bytes_per_millisecond) {
    longest_gap_ = std::max(kLongestGap, bytes_per_millisecond * kMillisPerSample);
  }

  void add(std::uint64_t position, std::unique_ptr<Sample> sample) {
    if (size() == capacity_) entries_.erase(entries_.begin() + shortest_);
    entries_.push_back({last_added_ = position, std::move(sample)});
    find_shortest();
  }

  template <typename Predicate>
  void remove_if(Predicate predicate) {
    std::erase_if(entries_, [&](const Entry& entry) { return predicate(*entry.sample); });
    find_shortest();
  }

 private:
  // Most objects die, so a queue is seldom full. A gap between samples then bounds their cost.
  static constexpr std::uint64_t kOversampling = 2;
  static constexpr std::uint64_t kMillisPerSample = 4;
  static constexpr std::uint64_t kLongestGap = 1 * kMiB;

  struct Entry {
    std::uint64_t position;
    std::unique_ptr<Sample> sample;
  };

  std::uint64_t span_of(std::size_t index) const {
    return entries_[index].position - (index == 0 ? 0 : entries_[index - 1].position);
  }

  void find_shortest() {
    shortest_ = 0;
    if (size() < capacity_) return;
    std::uint64_t least = UINT64_MAX;
    for (std::size_t index = 0; index < size(); ++index) {
      if (const std::uint64_t span = span_of(index); span < least) {
        least = span;
        shortest_ = index;
      }
    }
  }

  std::size_t capacity_;
  std::vector<Entry> entries_;  // Oldest first.
  std::size_t shortest_ = 0;    // While it is full.
  std::uint64_t last_added_ = 0;
  std::uint64_t longest_gap_ = kLongestGap;
};

}  // namespace godwit::jfr

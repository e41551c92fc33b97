// A captured stack: raw frames, which the writer names later.
#pragma once

#include <array>
#include <span>

#include "vm/frames/stack_walker.h"

namespace godwit::jfr {

//   63     48 47               2 1    0
//  |   bci   | Method* (aligned) | tier |
inline constexpr unsigned kBciShift = 48;
inline constexpr Word kTierMask = 3;

inline Word pack_frame(const vm::Activation& frame) {
  const Word bci = frame.bci < 0 ? 0 : static_cast<Word>(frame.bci);
  return bci << kBciShift | address_of(frame.method) | static_cast<Word>(frame.tier);
}

inline vm::Activation unpack_frame(Word frame) {
  constexpr Word kMethodMask = ((Word{1} << kBciShift) - 1) & ~kTierMask;
  return {pointer_to<vm::Method>(frame & kMethodMask), static_cast<vm::Bci>(frame >> kBciShift),
          static_cast<vm::Tier>(frame & kTierMask)};
}

class Stack {
 public:
  static constexpr std::size_t kMaxDepth = 256;

  /// Empty in a thread that has no Java frames, or that is safe and so may not read them.
  static Stack of_current_thread();

  /// Adds the next caller. Returns false when no more are wanted. Safe in a signal handler.
  bool push(const vm::Activation& frame) {
    frames_[depth_++] = pack_frame(frame);
    return depth_ < frames_.size();
  }

  void clear() { depth_ = 0; }

  /// Innermost first. One frame more than kMaxDepth is kept, to show that the stack was cut short.
  std::span<const Word> frames() const { return {frames_.data(), depth_}; }

 private:
  std::size_t depth_ = 0;
  std::array<Word, kMaxDepth + 1> frames_;
};

}  // namespace godwit::jfr

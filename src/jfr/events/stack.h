// A captured stack: raw frames, which the writer names later.
#pragma once

#include <array>
#include <span>

#include "vm/frames/interruption.h"

namespace godwit::jfr {

// A raw frame is one activation, or a whole compiled frame with all that is inlined in it:
//
//   63     48 47               2 1    0
//  |   bci   | Method* (aligned) | tier |
//  | all set |      return address      |
inline constexpr unsigned kBciShift = 48;
inline constexpr Word kTierMask = 3;
inline constexpr Word kReturnAddressMark = ~Word{0} << kBciShift;

inline Word pack_frame(const vm::Activation& frame) {
  const Word bci = frame.bci < 0 ? 0 : static_cast<Word>(frame.bci);
  return bci << kBciShift | address_of(frame.method) | static_cast<Word>(frame.tier);
}

/// A stack as a record holds it: how many of the innermost activations to leave out, then the raw frames, innermost
/// first. Empty for none. It is valid until vm::FreeingMetadata names its code or one of its methods.
using RawStack = std::span<const Word>;

/// The compiled code or the class with which the frame's address is freed.
const void* owner_of(Word raw_frame);

/// Stops when `visit` returns false.
void for_each_activation(RawStack stack, FunctionRef<bool(const vm::Activation&)> visit);

class Stack {
 public:
  static constexpr std::size_t kLargestDepth = 2048;
  static constexpr std::size_t kMostSkipped = 8;
  /// How many frames a recorded stack has at most. Set before the first recording.
  static inline std::size_t max_depth = 256;

  /// Leaves it empty in a thread that has no Java frames, or that is safe and so may not read them.
  void capture_current(std::size_t skipped);
  /// The thread is the current one, or is stopped.
  void capture(const vm::Thread& thread, std::size_t skipped = 0);
  /// In a signal handler of the thread. Returns false, and leaves it empty, if no walk can be made.
  bool capture_interrupted(const vm::Thread& thread, const ucontext_t& context);

  RawStack raw() const { return {words_.data(), size_ == 1 ? 0 : size_}; }

 private:
  /// Adds the frames that the return address at `link` leads into.
  void add_frames(const vm::Thread& thread, Word* link, bool may_read_heap);

  std::size_t size_ = 1;
  std::array<Word, kLargestDepth + kMostSkipped + 2> words_;
};

}  // namespace godwit::jfr

// What a thread keeps so that its Java frames can be found, and replaced, from C++.
#pragma once

#include <array>
#include <atomic>
#include <vector>

#include "base/bits.h"

namespace godwit::vm {

/// Arguments are numbered from 0, one Word each. The first few travel in registers and the others here. The callee
/// copies them into its frame before any safepoint, so no stack holds outgoing arguments.
using ArgumentBuffer = std::array<Word, 264>;

inline constexpr int kRegisterArguments = 6;

struct MountedContinuation;

/// One call from C++ into Java. The frames that were there before it go on from `anchor`.
struct JavaEntry {
  const JavaEntry* previous;
  Word* anchor;
  /// The continuation whose frames this call runs, if it does. Any other call pins those around it.
  MountedContinuation* continuation = nullptr;
};

/// Asks the stub that called C++ not to return but to replace the top of the stack: it puts `image` right below
/// `stack_top`, loads the argument registers and the result register, and jumps to `target`. Exceptions,
/// deoptimisation and on-stack replacement are all this one move.
struct Transfer {
  Address target = 0;  // 0 for none.
  Word* stack_top = nullptr;
  const Word* image = nullptr;
  std::size_t image_words = 0;
  Word result = 0;
};

struct JavaFrames {
  /// While C++ or C runs on top of Java frames, the place of the return address into the newest of them. Null while
  /// generated code runs, and if there are no frames.
  std::atomic<Word*> anchor = nullptr;
  const JavaEntry* entry = nullptr;
  /// The innermost one.
  MountedContinuation* continuation = nullptr;
  /// The arguments of a call from generated code to the VM, kept apart from those of a Java call that is under way.
  std::array<Word, 2> vm_arguments{};
  Transfer transfer;
  std::vector<Word> transfer_image;
};

}  // namespace godwit::vm

// A call of a C function whose signature is known only at run time, under the System V convention.
//
// That convention gives out six general and eight vector registers independently of each other, puts the remaining
// arguments on the stack in order, and lets the caller clean up. So any function can be called as if it took all
// fourteen registers and then a structure too large for registers, and as if it returned both rax and xmm0.
#pragma once

#include <array>
#include <bit>

#include "base/bits.h"

namespace godwit::classlib {

class CCall {
  static constexpr std::size_t kFewWords = 4;
  /// A Java method has at most 255 arguments, and the registers take more than the two that JNI adds.
  static constexpr std::size_t kMaxWords = 256;

 public:
  /// Apart from the counts, which can then stay in registers. Places that are not filled are passed but never read.
  struct Places {
    std::array<Word, 6> general;
    std::array<double, 8> vector;
    std::array<Word, kMaxWords> stack;
  };

  explicit CCall(Places& places) : general_(places.general), vector_(places.vector), stack_(places.stack) {}

  void add(Word bits, bool is_floating) {
    if (!is_floating && general_count_ < general_.size()) {
      general_[general_count_++] = bits;
    } else if (is_floating && vector_count_ < vector_.size()) {
      vector_[vector_count_++] = std::bit_cast<double>(bits);
    } else {
      stack_[stack_count_++] = bits;
    }
  }

  /// Returns the bits of the result's register.
  Word call(void* function, bool returns_floating) const {
    const Result result = stack_count_ <= kFewWords ? call_with<kFewWords>(function) : call_with<kMaxWords>(function);
    return returns_floating ? std::bit_cast<Word>(result.xmm0) : result.rax;
  }

 private:
  struct Result {
    Word rax;
    double xmm0;
  };

  template <std::size_t kWords>
  Result call_with(void* function) const {
    using Stack = std::array<Word, kWords>;
    using Function = Result(Word, Word, Word, Word, Word, Word,  //
                            double, double, double, double, double, double, double, double, Stack);
    const auto& stack = reinterpret_cast<const Stack&>(stack_);
    const auto& [rdi, rsi, rdx, rcx, r8, r9] = general_;
    const auto& [xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7] = vector_;
    return reinterpret_cast<Function*>(function)(rdi, rsi, rdx, rcx, r8, r9,  //
                                                 xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7, stack);
  }

  std::array<Word, 6>& general_;
  std::array<double, 8>& vector_;
  std::array<Word, kMaxWords>& stack_;
  std::size_t general_count_ = 0;
  std::size_t vector_count_ = 0;
  std::size_t stack_count_ = 0;
};

}  // namespace godwit::classlib

// Machine frames, and the walk from one to its caller.
//
// Both tiers share one calling convention. The callee's Method* comes in a register, arguments come as ArgumentBuffer
// says, floats as their bits, and only the thread register survives. A frame holds no stack address, so the walk goes
// by size: the return address below a frame tells what kind it is, and that tells how large.
//
//      interpreted               compiled                   native
//    | return to caller |      | return to caller  |      | return to caller |
//    | slot n-1         |      | spill slot n-1    |      | Method*          |  <- sp
//    | ...              |      | ...               |
//    | slot 0           |      | spill slot 0      |  <- sp
//    | Body*            |
//    | current Op*      |  <- sp
//
// Below the newest frame comes its own return address, and below that, unless it is native, a SavedRegisters.
#pragma once

#include <array>
#include <cstdint>

#include "base/bits.h"
#include "vm/frames/anchor.h"

namespace godwit::vm {

class CompiledCode;
class Thread;
struct Body;
struct Method;
struct Op;
struct Safepoint;

/// By register number. Of a vector register, only the low word holds a Java value.
struct SavedRegisters {
  std::array<Word, 16> general;
  std::array<Word, 16> vector;
};

/// The start of an interpreted frame.
struct InterpretedFrame {
  /// The least size. Most methods fit, so the stack pointer moves by a constant and does not wait for a chain of loads.
  /// A frame of this size has no more arguments than an Op has inputs.
  static constexpr std::uint32_t kUsualBytes = 12 * kWordSize;

  const Op* op;
  Body* body;

  Word* slots() { return reinterpret_cast<Word*>(this + 1); }
};

class Frame {
 public:
  enum class Kind : std::uint8_t {
    kInterpreted,
    kCompiled,
    kNative,
    kEntry,  // No frame: the place where C++ called Java.
    kEnd,
  };

  /// The newest frame of a thread that is in C++ or C.
  static Frame top(const Thread& thread);

  /// The frame that the return address at `link` leads into.
  Frame(Word* link, const JavaEntry* entry, bool is_newest);
  /// A whole frame at `sp` that is running at `pc`.
  Frame(Word* sp, Address pc, const JavaEntry* entry, bool is_newest);

  Frame caller() const;
  /// Becomes its caller. This is several times as fast as assigning the above, which stalls on its own stores.
  void go_to_caller();

  Kind kind() const { return kind_; }
  Word* sp() const { return sp_; }
  Address pc() const { return pc_; }
  /// The place of its return address.
  Word* end() const;
  /// Whether it called the VM, as opposed to another method.
  bool is_newest() const { return is_newest_; }
  SavedRegisters& registers() const { return reinterpret_cast<SavedRegisters*>(sp_ - 1)[-1]; }

  InterpretedFrame& interpreted() const { return *reinterpret_cast<InterpretedFrame*>(sp()); }
  Method& native_method() const { return *pointer_to<Method>(*sp()); }
  CompiledCode& code() const { return *code_; }
  const Safepoint& safepoint() const;

 private:
  Word* sp_;
  Address pc_;
  const JavaEntry* entry_;
  CompiledCode* code_ = nullptr;
  Kind kind_ = Kind::kEnd;
  bool is_newest_;
};

}  // namespace godwit::vm

// A method's register code together with all that changes as it runs: links, profiles and counters.
//
// Frames and compiled code name a Body and not its Method, so that a method can be given a new one. The sites of the
// operations follow the Body in memory. Threads update profiles and counters without locks, and may lose an update.
#pragma once

#include <array>
#include <atomic>

#include "vm/classes/member.h"
#include "vm/code/liveness.h"

namespace godwit::gc {
class Slot;
}

namespace godwit::vm {

class CompiledCode;
struct Routine;

/// Where an operation keeps what its symbolic reference resolved to.
struct Site {
  /// A field's offset or address, a Class*, a Method* or the address of a root. Zero until it is linked, and for as
  /// long as the class that it needs is still being initialised.
  std::atomic<Word> value;
  union {
    Field* field;
    /// Of a virtual call: the first two receiver classes that the interpreter saw.
    std::array<std::uint32_t, 2> receivers;
    /// Of a LoadAppendix: the root of the LinkageError with which it failed.
    gc::Slot* error;
    /// What the value is meanwhile for the thread that initialises `awaited_class`.
    Word early_value;
  };
  std::uint32_t awaited_class;
  bool is_volatile;
  bool has_more_receivers;
};

struct BranchProfile {
  std::uint64_t taken;
  std::uint64_t not_taken;
};

/// The interpreter calls the compiler when `count` reaches `limit`.
struct Counter {
  static constexpr std::uint64_t kNever = ~std::uint64_t{0};

  std::atomic<std::uint64_t> count;
  std::atomic<std::uint64_t> limit;
};

struct Body {
  // Read by generated code.
  const Op* first_op;
  std::uint32_t frame_bytes;
  std::uint32_t argument_count;
  Counter invocations;
  Counter back_edges;
  const Routine* routine;  // Null for most.

  Method* method;
  RegisterCode code;
  /// Made at its first use: most methods are never compiled, and never on a stack during a collection.
  std::atomic<const Liveness*> known_liveness;
  /// For each operation, how often compiled code has wrongly speculated on it.
  std::span<std::atomic<std::uint8_t>> traps;
  /// How often that has retired code of this method's own.
  std::atomic<std::uint32_t> wrong_guesses;
  /// Whether the VM wrote the code, with its sites already linked.
  bool is_intrinsic;

  /// Copies the code into the memory of the method's class.
  static Body& create(Method& method, const RegisterCode& code);
  /// For code that outlives the method.
  static Body& create_sharing(Method& method, const RegisterCode& code);

  const Liveness& liveness();
  Site& site(const Op& op) { return *pointer_to<Site>(address_of(this) + op.site); }
  BranchProfile& profile(const Op& op) { return *pointer_to<BranchProfile>(address_of(this) + op.site); }
  Bci bci_of(OpIndex index) const { return code.origins[index].bci; }
};

/// Gives the method a body or a native body if it has neither, and points its entry at that. Returns false if it is
/// abstract or its bytecode is malformed. No safepoint.
bool prepare(Method& method);

/// For a builtin that adds to a method's work: a second method, in no class's tables, that runs the first's bytecode.
Method& copy_with_bytecode(const Method& method);

/// For a method that `prepare` refused.
[[noreturn]] void throw_uncallable(Method& method);

}  // namespace godwit::vm

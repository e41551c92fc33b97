// One compiled method: its machine code, and the tables by which the rest of the VM understands its frames.
//
// The table of safepoints says, at each call and each exit, which inlined frames exist and where their values are. It
// serves the collector, exceptions, stack traces and deoptimisation. The table of positions is coarser but covers every
// instruction, for the sampler.
#pragma once

#include <atomic>
#include <vector>

#include "vm/classes/unloading/belongings.h"
#include "vm/code/body.h"
#include "vm/code/compiled/position.h"

namespace godwit::vm {

/// The compiled method itself, or one call that was inlined into it.
struct Scope {
  Body* body;
  Position call;  // In the caller.
  std::uint32_t depth;
};

struct Location {
  enum class Kind : std::uint32_t {
    kGeneralRegister,
    kVectorRegister,
    kSpillSlot,
    kConstant,  // In `CompiledCode::constants`.
    kObject,    // The same, where the constant is the address of a root.
    kRemoved,   // In `CompiledCode::removed_objects`.
  };

  Kind kind : 3;
  std::uint32_t index : 29;
};

/// A live slot of one of the frames that the interpreter would have here.
struct SlotValue {
  std::uint16_t depth;
  Slot slot;
  Location location;
};

/// An object that the code does not allocate. It is made only if the frame leaves for the interpreter.
struct RemovedObject {
  /// A field or an element that may not be zero.
  struct Part {
    std::uint32_t offset;
    Type type;
    Location location;
  };

  Class* type;
  std::int32_t length;  // Of an array.
  // Its entries in `CompiledCode::removed_parts`.
  std::uint32_t parts_begin;
  std::uint32_t part_count;
};

struct Safepoint {
  enum class Kind : std::uint8_t {
    // These two are calls. A no-op follows them, which is patched if the code becomes invalid.
    kCompletes,  // When the call returns, the operation is done and its result is in the result register.
    kPrepares,   // The operation has yet to start.
    // These two leave for the interpreter, which starts the operation again.
    kFault,        // It will throw. The code stays in use.
    kSpeculation,  // The compiler guessed that this would not happen, and must compile the method anew.
  };

  std::uint32_t offset;  // Of the return address.
  Position position;
  // Its entries in `values` and `references`.
  std::uint32_t values_begin;
  std::uint32_t references_begin;
  /// The counts that the code has put off. Only an exit has any.
  CounterId owed;
  std::uint16_t value_count;
  std::uint16_t reference_count;
  Kind kind;
  /// Counted only under -XX:+DeoptimizeALot.
  mutable std::uint16_t visits;

  bool is_call() const { return kind == Kind::kCompletes || kind == Kind::kPrepares; }
};

class CompiledCode : Pinned {
 public:
  struct PositionFrom {
    std::uint32_t offset;
    Position position;
  };

  std::uint32_t id = 0;
  /// The Loop at which it is entered, with the live slots as its arguments; 0 if it is entered by a call.
  OpIndex osr_entry = 0;
  /// The first instruction makes the frame, and only a `ret` runs after the frame is gone.
  Address begin = 0;
  std::uint32_t size = 0;
  std::uint32_t frame_bytes = 0;

  std::vector<Scope> scopes;
  std::vector<Safepoint> safepoints;    // By offset.
  std::vector<PositionFrom> positions;  // By offset.
  std::vector<SlotValue> values;
  std::vector<Location> references;
  std::vector<Word> constants;
  std::vector<RemovedObject> removed_objects;
  std::vector<RemovedObject::Part> removed_parts;

  /// Every object and mortal class that the compiler has relied on.
  OwnedRoots roots;

  // These belong to code_sweeper.cpp.
  std::atomic<bool> has_frames = false;
  std::atomic<gc::Slot*> frozen_keeper = nullptr;  // A weak root.
  bool holds_dead_objects = false;
  std::atomic<bool> is_abandoned = false;

  /// Gives its machine code back to the cache.
  ~CompiledCode();

  Body& body() const { return *scopes.front().body; }
  /// Once the table is complete, and before the next is used.
  void index_safepoints();
  const Safepoint& safepoint_at(Address return_address) const;
  Position position_at(Address pc) const;

  std::span<const SlotValue> values_at(const Safepoint& safepoint) const {
    return {values.data() + safepoint.values_begin, safepoint.value_count};
  }
  std::span<const Location> references_at(const Safepoint& safepoint) const {
    return {references.data() + safepoint.references_begin, safepoint.reference_count};
  }

  bool is_retired() const { return retired_.load(); }
  /// Stops new entries; frames that are running go on. Returns false if it was retired already.
  bool retire();
  /// In a pause: makes every frame of this code leave for the interpreter when control returns to it.
  void invalidate_frames() const;

 private:
  static constexpr std::size_t kIndexedBytes = 64;

  std::atomic<bool> retired_ = false;
  /// For each `kIndexedBytes` of the code, the first safepoint that is not before them.
  std::vector<std::uint32_t> first_safepoints_;
};

}  // namespace godwit::vm

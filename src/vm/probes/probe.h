// Probes: calls of C++ that stand in register code, and so run in both tiers, inlined or not.
//
// An Instrument says where it wants probes. The translator writes a Probe operation at each such place, and a method
// that has run already is translated again (`replant`). A planted probe can also be dormant: the interpreter then steps
// over it and the compiler leaves it out. Waking one (`rearm`) takes effect in frames that are running, and discards
// only the compiled code that it is in.
//
// Intrinsics and native methods have no bytecode that runs, and so no probes.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "vm/classes/member.h"
#include "vm/classfile/bytecode.h"

namespace godwit::vm {

class Thread;
struct Instrument;
struct Op;

/// The comments give the values that the instrument's `fire` gets.
enum class ProbePoint : std::uint8_t {
  /// None. A synchronized method has its monitor. To plant this is to plant the next two as well, with the same `data`.
  kEntry,
  kReturn,       // What `fire` returned at this frame's entry, then the result if there is one.
  kUnwind,       // The same word, then the exception that is leaving the method.
  kCatch,        // The exception, at the start of one of the method's handlers.
  kInstruction,  // The top `operand_count` entries of the operand stack, deepest first, before the instruction runs.
};

enum class Arming : std::uint8_t {
  kDormant,
  kArmed,
  /// Compiled code leaves for the interpreter first, so that the frame's variables can be changed.
  kArmedInInterpreter,
};

struct Probe {
  static constexpr std::size_t kMostValues = 3;

  const Instrument* instrument;
  /// Whose it was when it was planted.
  Method* method;
  ProbePoint point;
  /// For kEntry and kUnwind, zero. For kCatch, only its `bci`.
  Instruction instruction;

  // The instrument may set these two when it plants the probe.
  std::uint8_t operand_count = 0;
  void* data = nullptr;

  /// An epoch, plus the Arming that the instrument gave in it. The first value is of no epoch.
  std::uint32_t state = 1;
};

/// Takes the first two values. It may reach a safepoint, but it throws nothing and leaves no handle behind.
using DirectFire = Word (*)(Word first, Word second, Thread& thread, const Probe& probe);

struct Instrument {
  /// Whether to plant this one. Any thread may ask, more than once, and may hold locks: this takes only leaf locks and
  /// reaches no safepoint. So does `arming`.
  bool (*plant)(Probe& probe);
  /// Runs in the probed thread, in the running state, with the probed frame as the newest. It may reach a safepoint and
  /// throw JavaException, but first reads its values: they are as in value.h, and the collector does not update them.
  Word (*fire)(Probe& probe, const Word* values);
  /// Null if its probes are always armed. An answer is remembered until the next `rearm`.
  Arming (*arming)(const Probe& probe) = nullptr;
  /// May give compiled code a function to call in place of `fire`, which saves it a few nanoseconds.
  DirectFire (*choose_direct)(const Probe& probe) = nullptr;
};

/// For good, and for every translation from now on. Any thread may call this.
void add_instrument(const Instrument& instrument);

/// Translates again those of the methods that have run. Frames that are running finish in the old code. A safepoint.
void replant(std::span<Method* const> methods);

/// Some instrument's answers to `arming` have changed. A safepoint.
void rearm();

/// Before any Java code runs: local variables keep their values for as long as their frame lasts, for a debugger.
void keep_local_variables();
bool keeps_local_variables();

/// A stepping thread runs no compiled code, and fires the dormant probes too. The thread is the current one or is
/// stopped. It leaves a compiled frame at the next poll, but its callers only if their code is made invalid.
void set_stepping(Thread& thread, bool is_stepping);

// The rest is for the two tiers.

std::span<const Instrument* const> instruments();
/// Whether a translation would now add nothing to a method's own code, so that a shortcut may stand in for it.
bool is_unwatched();

/// The method's bytecode as a Body, with all that the instruments plant. Throws MalformedCode.
Body& translate_with_probes(Method& method);

Probe& probe_at(const Body& body, const Op& op);

/// Changes only in the pause of `rearm`. Code that was compiled across a change must not be installed.
std::uint32_t probe_epoch();

Arming arming_of(Probe& probe);

inline DirectFire direct_fire_of(const Probe& probe) {
  return probe.instrument->choose_direct == nullptr ? nullptr : probe.instrument->choose_direct(probe);
}

/// The current thread has come to the probe, with the values in its argument buffer.
Word reach_probe(Probe* probe);

/// Whether the current thread can pass by this handler, since all that it does is fire a probe that is dormant.
bool is_dormant_handler(const Body& body, std::uint32_t target);

}  // namespace godwit::vm

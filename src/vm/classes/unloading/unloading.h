// Class unloading, which is the last step of each major cycle and runs beside the program.
//
// A class is *mortal* if it is a weak hidden class or its loader is not one of the JDK's three. A mortal class lives
// exactly as long as its mirror, and a loader as long as its object. The collector finds that out with the ordinary
// marking, since every way to a class is made an edge to its mirror:
//
//    an instance, a frame, a backtrace     -> the mirror
//    a mirror                              -> its loader, and its own roots: statics, constants, call sites, arrays
//    a loader                              -> the mirrors of the classes that it has defined or initiated, its modules
//
// The roots of all other classes are plainly strong, and those classes cost nothing here. A receiver profile is the one
// weak way to a class: see `revive`. Compiled code has a rule of its own, in vm/code/compiled/code_sweeper.h.
//
// So a `Class&` is valid until its thread's next safepoint, and beyond that only if one of those edges holds it.
#pragma once

#include <span>

#include "base/event.h"
#include "gc/runtime.h"
#include "vm/classes/loader.h"

namespace godwit::vm {

class CompiledCode;

// Both events are delivered in the collector's thread, which is no mutator, with no lock held. A listener may block on
// anything that does not wait for a collection. All metadata can still be read, but no mirror or loader object.

/// For each class that has a class file.
struct ClassUnloaded {
  const Class* type;
};

/// Follows the ClassUnloaded events. No thread can meet these any more, and once the listeners return their addresses,
/// with those of their methods, bodies, packages and modules, will be used for others.
struct FreeingMetadata {
  std::span<Class* const> classes;
  std::span<Loader* const> loaders;
  std::span<CompiledCode* const> code;
};

/// While one of these exists, no class dies that has been on any thread's stack since it was made.
class ClassesHeld : Pinned {
 public:
  ClassesHeld() { ++count_; }
  ~ClassesHeld() { --count_; }

  static bool by_anyone() { return count_ != 0; }

 private:
  static inline std::atomic<unsigned> count_ = 0;
};

/// The class at an address that a profile has recorded, kept alive by a new Handle; or null if it has died. Another
/// class may have taken its place, so the answer is only ever a guess. No safepoint.
Class* revive(Address recorded);

/// Asks for a major cycle when enough mortal metadata has been made since the last one.
void note_mortal_metadata(std::size_t bytes);
void note_freed_metadata(std::size_t bytes);

// For the collector: see gc::Runtime.

void visit_owned_roots(Object& mirror_or_loader, gc::SlotVisitor visit);
bool unload_classes_and_code(gc::Pauser pause);

}  // namespace godwit::vm

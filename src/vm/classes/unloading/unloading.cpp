#include "vm/classes/unloading/unloading.h"

#include <algorithm>

#include "vm/classes/building/class_space.h"
#include "vm/classes/loading/constraints.h"
#include "vm/classes/module.h"
#include "vm/classes/unloading/belongings.h"
#include "vm/code/compiled/code_sweeper.h"
#include "vm/code/compiled/tiering.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"
#include "vm/threads/safepoint.h"

namespace godwit::vm {
namespace {

constexpr std::size_t kLeastGrowth = 16 * kMiB;

constinit std::atomic<std::size_t> mortal_bytes = 0;
constinit std::atomic<std::size_t> mortal_bytes_limit = kLeastGrowth;

struct Dead {
  std::vector<Class*> classes;
  std::vector<Loader*> loaders;
};

/// After this only a thread that has yet to reach a safepoint can know of them.
void unlink(const Dead& dead) {
  if (dead.classes.empty() && dead.loaders.empty()) return;
  for (Class* type : dead.classes) type->state = ClassState::kLoaded;  // For `revive`.
  if (tiering != nullptr) tiering->classes_died();
  if (dead.loaders.empty()) return;
  drop_dead_constraints(dead.loaders);
  for_each_loader([](Loader& loader) { loader.for_each_module([](Module& module) { module.forget_dead_modules(); }); });
  Module::java_base().forget_dead_modules();
}

void announce(const Dead& dead, std::span<CompiledCode* const> code) {
  for (const Class* type : dead.classes) {
    if (type->is_counted) publish([&] { return ClassUnloaded{type}; });
  }
  publish([&] { return FreeingMetadata{dead.classes, dead.loaders, code}; });
}

void free_class(Class& type) {
  for (const Method& method : type.methods) {
    if (const Body* body = method.body) delete body->known_liveness.load();
  }
  note_freed_metadata(type.belongings->counted_bytes);
  delete type.belongings;
  free_class_space(type);
}

}  // namespace

Class* revive(Address recorded) {
  auto* type = pointer_to<Class>(recorded);
  // A free place, and a class that is being built in it, look like a class that has never had an instance.
  if (type == nullptr || type->state.load(std::memory_order_acquire) < ClassState::kInitializing) return nullptr;
  if (!type->is_mortal()) return type;
  return Handle(type->mirror_slot->load_weak(gc::Strength::kPhantom)) ? type : nullptr;
}

void note_mortal_metadata(std::size_t bytes) {
  const std::size_t total = mortal_bytes += bytes;
  if (total <= mortal_bytes_limit) return;
  mortal_bytes_limit = total + kLeastGrowth;
  heap().request_major_cycle("Metadata GC Threshold");
}

void note_freed_metadata(std::size_t bytes) { mortal_bytes -= bytes; }

void visit_owned_roots(Object& mirror_or_loader, gc::SlotVisitor visit) {
  if (&Class::of(&mirror_or_loader) != &known::class_class.get()) {
    Loader::visit_roots_of(&mirror_or_loader, visit);
  } else if (const Class& type = Class::from_mirror(&mirror_or_loader); type.is_mortal()) {
    type.belongings->roots.for_each(visit);
  }
}

bool unload_classes_and_code(gc::Pauser pause) {
  const SweptCode code = sweep_code(pause);
  Dead dead;
  remove_dead_loaders_and_classes(dead.loaders, dead.classes);
  if (!code.unused.empty() || !dead.classes.empty() || !dead.loaders.empty()) {
    unlink(dead);
    handshake_all([](Thread& /*thread*/) {});
    announce(dead, code.unused);
    for (const CompiledCode* each : code.unused) delete each;
    for (Class* type : dead.classes) free_class(*type);
    for (const Loader* loader : dead.loaders) delete loader;
  }
  // Not twice as much: part of what is left is dead already, and the limit would creep up with it.
  mortal_bytes_limit = mortal_bytes + std::max(kLeastGrowth, mortal_bytes / 2);
  return code.released_roots;
}

}  // namespace godwit::vm

#include "vm/code/compiled/dependencies.h"

#include <algorithm>
#include <vector>

#include "base/hash_map.h"
#include "base/mutex.h"
#include "vm/code/compiled/code_cache.h"
#include "vm/code/compiled/compiled_code.h"
#include "vm/code/entry_points.h"
#include "vm/threads/safepoint.h"

namespace godwit::vm {
namespace {

struct Dependencies {
  Mutex lock{LockRank::kDependencies};
  HashMap<const Method*, std::vector<CompiledCode*>, PointerHash> assumers GW_GUARDED_BY(lock);
};

Dependencies dependencies;

/// Code that is entered at a loop may go on serving the frames of an old body.
bool has_replaced_body(const CompiledCode& code) {
  const auto first = code.scopes.begin() + (code.osr_entry != 0 ? 1 : 0);
  return std::any_of(first, code.scopes.end(),
                     [](const Scope& scope) { return scope.body->method->body != scope.body; });
}

/// Marks the methods as overridden, and returns the code that assumed otherwise.
std::vector<CompiledCode*> break_assumptions(std::span<Method* const> methods) {
  std::vector<CompiledCode*> broken;
  const Locked locked(dependencies.lock);
  for (Method* method : methods) {
    method->overridden = true;
    const auto found = dependencies.assumers.find(method);
    if (found != dependencies.assumers.end()) broken.insert(broken.end(), found->second.begin(), found->second.end());
  }
  return broken;
}

}  // namespace

void note_overridden(std::span<Method* const> methods) {
  if (break_assumptions(methods).empty()) return;
  pause_all([&] {
    // Some of the code may have been freed while this thread waited for its pause.
    for (CompiledCode* code : break_assumptions(methods)) {
      code->retire();
      code->invalidate_frames();
    }
  });
  // Only now: until the pause, another thread that overrides one of these methods must find the code, and wait too.
  const Locked locked(dependencies.lock);
  for (const Method* method : methods) dependencies.assumers.erase(method);
}

// Code is installed by a running thread, so none is half installed in the pause.
void replace_bodies_in_pause(std::span<Body* const> bodies) {
  for (Body* body : bodies) {
    body->method->body = body;
    body->method->entry = entry_points().interpreter;
  }
  for_each_code([](CompiledCode& code) {
    if (!has_replaced_body(code)) return;
    code.retire();
    code.invalidate_frames();
  });
}

void replace_bodies(std::span<Body* const> bodies) {
  pause_all([&] { replace_bodies_in_pause(bodies); });
}

bool install(CompiledCode& code, std::span<Method* const> assumed_final) {
  const Locked locked(dependencies.lock);
  if (has_replaced_body(code)) return false;
  if (std::ranges::any_of(assumed_final, [](Method* each) { return each->overridden.load(); })) {
    return false;
  }
  for (const Method* method : assumed_final) dependencies.assumers[method].push_back(&code);
  register_code(code);
  if (code.osr_entry == 0) code.body().method->entry.store(code.begin, std::memory_order_release);
  return true;
}

void forget_abandoned_code() {
  const Locked locked(dependencies.lock);
  for (auto entry = dependencies.assumers.begin(); entry != dependencies.assumers.end();) {
    std::erase_if(entry.value(), [](const CompiledCode* code) { return code->is_abandoned.load(); });
    entry = entry->second.empty() ? dependencies.assumers.erase(entry) : std::next(entry);
  }
}

}  // namespace godwit::vm

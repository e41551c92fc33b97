#include "vm/code/dependencies.h"

#include <algorithm>
#include <vector>

#include "base/hash_map.h"
#include "base/mutex.h"
#include "vm/code/code_cache.h"
#include "vm/code/compiled_code.h"
#include "vm/threads/safepoint.h"

namespace godwit::vm {
namespace {

struct Dependencies {
  Mutex lock{LockRank::kDependencies};
  HashMap<const Method*, std::vector<CompiledCode*>, PointerHash> assumers GW_GUARDED_BY(lock);
};

auto& dependencies = *new Dependencies;

}  // namespace

void note_overridden(std::span<Method* const> methods) {
  std::vector<CompiledCode*> broken;
  {
    const Locked locked(dependencies.lock);
    for (Method* method : methods) {
      method->overridden = true;
      const auto found = dependencies.assumers.find(method);
      if (found != dependencies.assumers.end()) broken.insert(broken.end(), found->second.begin(), found->second.end());
    }
  }
  if (broken.empty()) return;
  pause_all([&] {
    for (CompiledCode* code : broken) {
      code->retire();
      code->invalidate_frames();
    }
  });
  // Only now: until the pause, another thread that overrides one of these methods must find the code, and wait too.
  const Locked locked(dependencies.lock);
  for (const Method* method : methods) dependencies.assumers.erase(method);
}

bool install(CompiledCode& code, std::span<Method* const> assumed_final) {
  const Locked locked(dependencies.lock);
  if (std::any_of(assumed_final.begin(), assumed_final.end(), [](Method* each) { return each->overridden.load(); })) {
    return false;
  }
  for (const Method* method : assumed_final) dependencies.assumers[method].push_back(&code);
  register_code(code);
  if (code.osr_entry == 0) code.body().method->entry.store(code.begin, std::memory_order_release);
  return true;
}

}  // namespace godwit::vm

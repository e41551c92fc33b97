#include "jfr/events/owner.h"

#include <algorithm>
#include <array>

#include "base/non_reentrant.h"

namespace godwit::jfr {
namespace {

/// The id of the platform thread, once it has been seen.
thread_local std::int64_t platform_id = 0;
thread_local volatile bool owes_name = false;

/// The threads that read event streams, whose own events would feed them for ever. Any beyond these are recorded.
std::array<std::atomic<std::int64_t>, 64> excluded_ids{};
std::atomic<int> excluded_count = 0;

}  // namespace

bool claim_for_current_thread(ThreadBuffer& buffer) {
  const vm::Thread* thread = vm::Thread::current_or_null();
  if (thread == nullptr) return true;
  const std::int64_t virtual_id = thread->virtual_thread_id.load(std::memory_order_relaxed);
  const std::int64_t id = virtual_id != 0 ? virtual_id : platform_id;
  if (id != 0 && is_excluded(id)) return false;
  if (id != 0 && id == buffer.known_owner()) return true;

  if (virtual_id != 0 && (NonReentrantScope::is_active() || thread->is_safe())) {
    buffer.set_owner(partial_info_of(virtual_id));
    note_unnamed_thread();
  } else if (const auto identity = thread->current_identity()) {
    if (virtual_id == 0) platform_id = identity->java_id;
    buffer.set_owner(*info_of(identity.get()));
    return !is_excluded(identity->java_id);
  }
  return true;
}

void forget_owner() {
  platform_id = 0;
  ThreadBuffer::ready = nullptr;
}

void note_unnamed_thread() { owes_name = true; }

void supply_owed_name() {
  if (!owes_name) return;
  owes_name = false;
  ThreadBuffer::current().describe(*info_of(vm::Thread::current().current_identity().get()));
}

void set_excluded(std::int64_t java_id, bool excludes) {
  if (is_excluded(java_id) == excludes) return;
  ThreadBuffer::ready = nullptr;
  for (std::atomic<std::int64_t>& place : excluded_ids) {
    std::int64_t expected = excludes ? 0 : java_id;
    if (!place.compare_exchange_strong(expected, excludes ? java_id : 0)) continue;
    excluded_count += excludes ? 1 : -1;
    break;
  }
}

bool is_excluded(std::int64_t java_id) {
  return excluded_count.load(std::memory_order_relaxed) != 0 &&
         std::ranges::any_of(excluded_ids, [&](const auto& id) { return id == java_id; });
}

}  // namespace godwit::jfr

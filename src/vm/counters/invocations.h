// -XX:+CountInvocations: how often each method has been called, and how often its loops have jumped back.
//
// The translator writes a Count operation after a method's Enter and on each backward jump, so both tiers count, in
// inlined code too. A native method is counted where it is called.
#pragma once

#include <string>

#include "base/function_ref.h"
#include "vm/classes/member.h"
#include "vm/counters/counters.h"

namespace godwit::vm {

enum class Counted : std::uint8_t { kCalls, kBackEdges };

bool counts_invocations();

/// While the VM boots, before any method runs.
void start_counting();

/// kNone if nothing is counted, or for a method that the VM has made up. No safepoint.
CounterId counter_of(const Method& method, Counted what);

void count_native_call(Method& method, const Shares& shares);

struct MethodCount {
  const Method* method;
  std::uint64_t invocations;
  std::uint64_t back_edges;
};

/// Published for each method that has been called, when its class is unloaded. As FreeingMetadata, but before any later
/// listener to that, and a listener takes only leaf locks.
struct MethodCountEnded {
  MethodCount count;
};

/// Those that have been called, in no order. No class is freed meanwhile, and `visit` takes only leaf locks.
void for_each_method_count(FunctionRef<void(const MethodCount&)> visit);

/// The `limit` most called methods, and the totals of all.
std::string invocation_histogram(std::size_t limit);

}  // namespace godwit::vm

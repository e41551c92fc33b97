#include "jvmti/capabilities.h"

#include <cstring>

#include "base/options.h"
#include "jvmti/call.h"
#include "jvmti/events/events.h"
#include "jvmti/events/instruments.h"
#include "vm/probes/probe.h"

namespace godwit::jvmti {
namespace {

using enum Capability;

constexpr Capabilities kAbsent = set_of(kPopFrame, kForceEarlyReturn, kNativeMethodPrefix);
constexpr Capabilities kPresent = (set_of(kNone) - 1) & ~kAbsent;

/// They work on frames that are already running, so the code must have been made for them from the start.
constexpr Capabilities kExact = set_of(kLocalVariables, kSingleStepEvents, kBreakpointEvents, kSignalThread);
constexpr Capabilities kOnlyOnLoad = kExact | set_of(kFramePopEvents, kEarlyVmStart, kEarlyClassHookEvents);

/// One environment at a time may have these.
constexpr Capabilities kExclusive = set_of(kSuspend, kSampledObjectAllocEvents);

/// By any environment, even if it has given them back.
std::atomic<Capabilities> ever_taken = 0;

Capabilities from_c(const jvmtiCapabilities& given) {
  Capabilities bits = 0;
  std::memcpy(&bits, &given, sizeof(bits));
  return bits & (set_of(kNone) - 1);
}

jvmtiCapabilities to_c(Capabilities bits) {
  jvmtiCapabilities result{};
  bits &= ~set_of(kNone);
  std::memcpy(&result, &bits, sizeof(bits));
  return result;
}

Capabilities potential_of(const Env& env) GW_REQUIRES(settings_lock) {
  Capabilities potential = kPresent;
  if (vm_phase != Phase::kOnLoad) potential &= ~kOnlyOnLoad | ever_taken | (is_exact_mode() ? kExact : 0);
  for_each_env([&](const Env& other) {
    if (&other != &env) potential &= ~(other.capabilities & kExclusive);
  });
  return potential;
}

void get_potential(Call& call, jvmtiCapabilities& result) {
  const Locked locked(settings_lock);
  result = to_c(potential_of(call.env));
}

void get_own(Call& call, jvmtiCapabilities& result) { result = to_c(call.env.capabilities); }

void add(Call& call, const jvmtiCapabilities& wanted) {
  const Capabilities added = from_c(wanted);
  {
    const Locked locked(settings_lock);
    require((added & ~potential_of(call.env)) == 0, JVMTI_ERROR_NOT_AVAILABLE);
    call.env.capabilities |= added;
  }
  const Capabilities before = ever_taken.fetch_or(added);
  if ((before & kExact) == 0 && (added & kExact) != 0) {
    vm::keep_local_variables();
    chosen_options.escape_analysis = false;  // A variable must have an object to show.
  }
  add_instruments_for(added);
}

void relinquish(Call& call, const jvmtiCapabilities& unwanted) {
  call.env.capabilities &= ~from_c(unwanted);
  update_listeners();
}

}  // namespace

bool is_exact_mode() { return (ever_taken & kExact) != 0; }

void add_capability_functions(FunctionTable& table) {
  bind<get_potential, When::kOnLoadOrLive>(table.GetPotentialCapabilities);
  bind<get_own, When::kAnywhere>(table.GetCapabilities);
  bind<add, When::kOnLoadOrLive>(table.AddCapabilities);
  bind<relinquish, When::kOnLoadOrLive>(table.RelinquishCapabilities);
}

}  // namespace godwit::jvmti

// A planted regression, for trying the gate of godwit-overhead: at its exit the VM spins until the run is 3% longer.
#include "base/clock.h"
#include "vm/events.h"

namespace godwit::vm {
namespace {

constexpr Nanos kPercent = 3;

Nanos loaded_at = 0;

void spin(const VmExiting& /*event*/) {
  const Nanos now = monotonic_now();
  const Nanos end = now + (now - loaded_at) * kPercent / 100;
  while (monotonic_now() < end) {
  }
}

[[gnu::constructor]] void install() {
  loaded_at = monotonic_now();
  Channel<VmExiting>::subscribe(spin);
}

}  // namespace
}  // namespace godwit::vm

// Calls C++ at every int division, in both tiers, to learn how often a shift would have done.
#include <bit>

#include "base/text/format.h"
#include "vm/classes/class.h"
#include "vm/classes/loader.h"
#include "vm/events.h"
#include "vm/probes/probe.h"

namespace godwit::vm {
namespace {

std::atomic<std::uint64_t> divisions = 0;
std::atomic<std::uint64_t> by_power_of_two = 0;

bool plant(Probe& probe) {
  if (probe.point != ProbePoint::kInstruction || probe.instruction.code != Bytecode::kIdiv) return false;
  probe.operand_count = 1;  // The top of the operand stack is the divisor.
  return !probe.method->holder->loader->is_boot();
}

Word fire(Probe& /*probe*/, const Word* operands) {
  const auto divisor = static_cast<std::int32_t>(operands[0]);
  ++divisions;
  if (divisor > 0 && std::has_single_bit(static_cast<std::uint32_t>(divisor))) ++by_power_of_two;
  return 0;
}

void report(const VmExiting& /*event*/) {
  print_error_line(format("{} divisions, {} by a power of two", divisions.load(), by_power_of_two.load()));
}

constexpr Instrument kDivisors{plant, fire};

[[gnu::constructor]] void install() {
  add_instrument(kDivisors);
  Channel<VmExiting>::subscribe(report);
}

}  // namespace
}  // namespace godwit::vm

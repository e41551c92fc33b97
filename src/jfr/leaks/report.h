// Commits jdk.OldObjectSample, with the constants that describe objects, chains and roots.
#pragma once

#include <span>

#include "jfr/leaks/chains.h"
#include "jfr/leaks/sample.h"

namespace godwit::jfr {

/// Reports the samples that have a chain. Unless the search was complete, reports those too that are older than
/// `tested_until` and still alive. In the writer thread, which is running. No safepoint.
void report_samples(std::span<Sample* const> samples, const Chains& chains, Nanos tested_until);

}  // namespace godwit::jfr

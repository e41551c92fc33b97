// What the VM does for the collector.
#pragma once

#include "gc/runtime.h"

namespace godwit::vm {

gc::Runtime& collector_runtime();

/// Finds the fields that the collector needs, and starts it. Loads classes but runs no Java.
void start_collector();

}  // namespace godwit::vm

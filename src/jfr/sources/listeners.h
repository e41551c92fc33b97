// Turns what the VM and the collector publish into the recorder's events.
#pragma once

#include "jfr/events/settings.h"

namespace godwit::jfr {

/// At start-up: those that are needed whether or not anything is recorded.
void start_listeners();

/// Subscribes to what the settings want and to nothing else, so that the other sites cost a load and a branch.
void configure_listeners(const Settings& settings);

}  // namespace godwit::jfr

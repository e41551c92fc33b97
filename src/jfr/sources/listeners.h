// Turns what the VM and the collector publish into the recorder's events.
#pragma once

namespace godwit::jfr {

void subscribe_listeners();
void unsubscribe_listeners();

}  // namespace godwit::jfr

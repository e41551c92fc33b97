// JFR.start, JFR.dump, JFR.check and JFR.stop.
#pragma once

namespace godwit::jfr {

void register_commands();

}  // namespace godwit::jfr

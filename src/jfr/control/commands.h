// JFR.start, JFR.dump, JFR.check, JFR.stop, JFR.view and JFR.configure.
#pragma once

namespace godwit::jfr {

void register_commands();

}  // namespace godwit::jfr

// What every platform thread is doing, as text.
#pragma once

#include <string>

namespace godwit::classlib {

/// In the layout of HotSpot's dumps, which other tools parse. A safepoint.
std::string thread_dump(bool with_synchronizers);

}  // namespace godwit::classlib

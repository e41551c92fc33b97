// All reachable objects, in the file format that Eclipse's Memory Analyzer and VisualVM read.
#pragma once

#include <string>

namespace godwit::classlib {

/// Writes it in a pause, for the user's eyes only, and returns a line that says so. Throws std::runtime_error, and then
/// leaves no file. A safepoint.
std::string dump_heap(const std::string& path, bool overwrites);

}  // namespace godwit::classlib

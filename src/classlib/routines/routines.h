// The class library's hottest loops, in C++: builtins and routines (vm/code/routines.h).
#pragma once

namespace godwit::classlib {

void register_copying();
void register_array_routines();
void register_checksums();
void register_math();

}  // namespace godwit::classlib

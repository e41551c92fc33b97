// The foreign function linker of java.lang.foreign.
//
// The class library knows the C calling convention. It reduces a function to a list of primitive values, says for each
// in which register or word of the stack it travels, and leaves the VM only the crossing. A call in either direction
// goes through one block of words that mirrors those places (x64/call_frame.h):
//
//    downcall    MethodHandle.linkToNative fills a block; a stub loads it, calls C and stores the result in it
//    upcall      C calls a stub, which stores a block; its values are passed to a method handle
#pragma once

namespace godwit::classlib {

/// Before any Java code runs.
void register_downcalls();
void register_upcalls();

}  // namespace godwit::classlib

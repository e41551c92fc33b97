// asmjit's three diagnostic functions. Debian's libasmjit.a is not position-independent, and the member that defines
// them is the only one that cannot go into a shared library. With these defined here, the linker leaves it out.
#include <asmjit/core.h>

#include "base/fatal.h"
#include "base/text/format.h"

const char* asmjit::DebugUtils::errorAsString(Error err) noexcept {
  switch (err) {
    case kErrorOk: return "no error";
    case kErrorOutOfMemory: return "out of memory";
    case kErrorInvalidLabel: return "invalid label";
    case kErrorLabelAlreadyBound: return "label already bound";
    case kErrorInvalidInstruction: return "invalid instruction";
    case kErrorInvalidAddress: return "invalid address";
    case kErrorInvalidDisplacement: return "invalid displacement";
    case kErrorInvalidImmediate: return "invalid immediate";
    case kErrorAmbiguousOperandSize: return "ambiguous operand size";
    case kErrorOperandSizeMismatch: return "operand size mismatch";
    default: return "assembler error";
  }
}

void asmjit::DebugUtils::debugOutput(const char* str) noexcept { godwit::print_error_line(str); }

void asmjit::DebugUtils::assertionFailed(const char* file, int line, const char* msg) noexcept {
  godwit::check_failed(msg, file, line);
}

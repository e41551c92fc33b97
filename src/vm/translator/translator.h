// From bytecode to register code, in one pass over the reachable blocks.
//
// It reads nothing but the class file: it loads no class and reaches no safepoint. It finds the types of stack entries
// itself, since boot classes are not verified and old ones have no stack maps.
#pragma once

#include "vm/translator/probe_writer.h"

namespace godwit::vm {

/// The method has bytecode. Throws MalformedCode.
CodeWriter translate(const ClassFile& file, const MethodInfo& method, const Probing& probing = {});

}  // namespace godwit::vm

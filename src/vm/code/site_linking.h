// Linking an operation's Site at its first execution.
#pragma once

#include "vm/code/body.h"

namespace godwit::vm {

/// Resolves, checks and initialises what the operation names, and returns the site's value. A safepoint; throws
/// JavaException.
Word link_site(Body& body, const Op& op);

}  // namespace godwit::vm

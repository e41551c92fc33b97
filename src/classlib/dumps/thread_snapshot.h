// jdk.internal.vm.ThreadSnapshot, from which the class library writes the dumps that include virtual threads.
#pragma once

namespace godwit::classlib {

void register_thread_snapshots();

}  // namespace godwit::classlib

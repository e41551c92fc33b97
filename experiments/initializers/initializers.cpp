// Records each class's initialisation, with the stack that caused it. The event is declared in events.inc.
#include "jfr/events/commit.h"
#include "vm/events.h"

namespace godwit::jfr {
namespace {

void record(const vm::ClassInitializing& event) {
  commit<"godwit.ClassInitialization">(monotonic_now(), CurrentStack{}, event.type);
}

[[gnu::constructor]] void install() { Channel<vm::ClassInitializing>::subscribe(record); }

}  // namespace
}  // namespace godwit::jfr

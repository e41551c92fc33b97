#include "vm/objects/handle.h"

#include "vm/threads/thread.h"

namespace godwit::vm {

void HandleStack::grow() { chunks_.push_back(std::make_unique_for_overwrite<Chunk>()); }

void HandleStack::visit(FunctionRef<void(Object*&)> visit) {
  for (Mark position = 0; position < size_; ++position) {
    if (Object*& cell = cell_at(position); cell != nullptr) visit(cell);
  }
}

HandleScope::HandleScope() : stack_(Thread::current().handles), mark_(stack_.mark()) {}

Handle::Handle(Object* object) : cell_(object == nullptr ? nullptr : Thread::current().handles.push(object)) {}

}  // namespace godwit::vm

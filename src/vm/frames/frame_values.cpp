#include "vm/frames/frame_values.h"

#include "vm/classes/class.h"
#include "vm/frames/locations.h"
#include "vm/objects/boxing.h"

namespace godwit::vm {

Word FrameValues::at(Location location) {
  if (location.kind != Location::Kind::kRemoved) return value_at(frame_, location);
  for (const auto& [index, object] : made_) {
    if (index == location.index) return object;
  }
  return make(location.index);
}

Word FrameValues::make(std::uint32_t index) {
  const CompiledCode& code = frame_.code();
  const RemovedObject& removed = code.removed_objects[index];
  // The program is past the allocation, so it is too late for an OutOfMemoryError.
  const Address object = address_of(gc::Mutator::current().allocate_on_credit(*removed.type, removed.length));
  made_.emplace_back(index, object);
  for (const RemovedObject::Part& part :
       std::span(code.removed_parts).subspan(removed.parts_begin, removed.part_count)) {
    store_value(part.type, object + part.offset, at(part.location));
  }
  return object;
}

}  // namespace godwit::vm

// Finding the values of a compiled frame that is stopped at a safepoint.
#pragma once

#include "gc/slot.h"
#include "vm/code/compiled_code.h"
#include "vm/frames/frame.h"

namespace godwit::vm {

/// For a register or a spill slot.
inline Word& place_of(const Frame& frame, Location location) {
  switch (location.kind) {
    case Location::Kind::kGeneralRegister: return frame.registers().general[location.index];
    case Location::Kind::kVectorRegister: return frame.registers().vector[location.index];
    default: return frame.sp()[location.index];
  }
}

/// A removed object reads as null.
inline Word value_at(const Frame& frame, Location location) {
  switch (location.kind) {
    case Location::Kind::kConstant: return frame.code().constants[location.index];
    case Location::Kind::kObject:
      return address_of(pointer_to<gc::Slot>(frame.code().constants[location.index])->load());
    case Location::Kind::kRemoved: return 0;
    default: return place_of(frame, location);
  }
}

}  // namespace godwit::vm

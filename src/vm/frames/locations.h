// Finding the values of a frame that is stopped at a safepoint.
#pragma once

#include "gc/slot.h"
#include "vm/code/compiled/compiled_code.h"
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

template <typename Visit>
void for_each_reference_slot(const Frame& interpreted_frame, Visit visit) {
  const auto [op, body] = interpreted_frame.interpreted();
  const Moment moment = interpreted_frame.is_newest() ? Moment::kBefore : Moment::kDuring;
  body->liveness().for_each_live(body->code.index_of(op), moment, [&](Slot slot, ValueKind kind) {
    if (kind == ValueKind::kReference) visit(slot);
  });
}

/// Visits each word of the frame, or of the registers saved for it, that holds a reference other than null.
template <typename Visit>
void for_each_reference(const Frame& frame, Visit visit) {
  const auto visit_unless_null = [&](Word& word) {
    if (word != 0) visit(word);
  };
  if (frame.kind() == Frame::Kind::kInterpreted) {
    for_each_reference_slot(frame, [&](Slot slot) { visit_unless_null(frame.interpreted().slots()[slot]); });
  } else if (frame.kind() == Frame::Kind::kCompiled) {
    for (const Location location : frame.code().references_at(frame.safepoint())) {
      visit_unless_null(place_of(frame, location));
    }
  }
}

}  // namespace godwit::vm

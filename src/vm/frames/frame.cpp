#include "vm/frames/frame.h"

#include <memory>

#include "vm/code/compiled/code_cache.h"
#include "vm/code/compiled/compiled_code.h"
#include "vm/code/entry_points.h"
#include "vm/threads/thread.h"

namespace godwit::vm {

Frame Frame::top(const Thread& thread) {
  return {thread.frames.anchor.load(std::memory_order_relaxed), thread.frames.entry, true};
}

Frame::Frame(Word* link, const JavaEntry* entry, bool is_newest)
    : Frame(link == nullptr ? nullptr : link + 1, link == nullptr ? 0 : *link, entry, is_newest) {}

Frame::Frame(Word* sp, Address pc, const JavaEntry* entry, bool is_newest)
    : sp_(sp), pc_(pc), entry_(entry), is_newest_(is_newest) {
  const EntryPoints& points = entry_points();
  if (pc >= points.interpreter_begin && pc < points.interpreter_end) {
    kind_ = Kind::kInterpreted;
  } else if (pc == points.native_return) {
    kind_ = Kind::kNative;
  } else if (pc == points.call_java_return) {
    kind_ = Kind::kEntry;
  } else if (code_ = find_code(pc); code_ != nullptr) {
    kind_ = Kind::kCompiled;
  }
}

Word* Frame::end() const {
  switch (kind_) {
    case Kind::kInterpreted: return sp_ + interpreted().body->frame_bytes / kWordSize;
    case Kind::kCompiled: return sp_ + code_->frame_bytes / kWordSize;
    default: return sp_ + 1;
  }
}

Frame Frame::caller() const {
  Frame frame = *this;
  frame.go_to_caller();
  return frame;
}

void Frame::go_to_caller() {
  const bool is_entry = kind_ == Kind::kEntry;
  Word* const link = is_entry ? entry_->anchor : end();
  const JavaEntry* const entry = is_entry ? entry_->previous : entry_;
  std::construct_at(this, link, entry, is_entry);
}

const Safepoint& Frame::safepoint() const { return code_->safepoint_at(pc_); }

}  // namespace godwit::vm

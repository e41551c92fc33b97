// References that survive safepoints.
//
// A plain `Object*` is valid until its thread's next safepoint: an allocation, a call into Java, class loading, a wait
// or a throw. A Handle names a cell that the collector updates. Cells belong to the innermost HandleScope of the thread
// that made them, and only that thread reads them.
#pragma once

#include <memory>
#include <vector>

#include "base/function_ref.h"
#include "gc/object.h"

namespace godwit::vm {

using gc::Array;
using gc::Object;

class HandleStack : Pinned {
 public:
  /// A position, counted in cells.
  using Mark = std::size_t;

  Object** push(Object* object) {
    if (size_ >= kChunkCells && size_ == (1 + chunks_.size()) * kChunkCells) grow();
    Object** cell = &cell_at(size_++);
    *cell = object;
    return cell;
  }

  Mark mark() const { return size_; }
  void release_to(Mark mark) { size_ = mark; }
  Object*& cell_at(Mark position) {
    if (position < kChunkCells) [[likely]] {
      return first_.cells[position];
    }
    return chunks_[position / kChunkCells - 1]->cells[position % kChunkCells];
  }

  void visit(FunctionRef<void(Object*&)> visit);

 private:
  static constexpr std::size_t kChunkCells = 128;

  struct Chunk {
    Object* cells[kChunkCells];  // NOLINT(modernize-avoid-c-arrays): left uninitialised.
  };

  void grow();

  std::size_t size_ = 0;
  Chunk first_;
  std::vector<std::unique_ptr<Chunk>> chunks_;
};

class HandleScope : Pinned {
 public:
  HandleScope();
  ~HandleScope() { stack_.release_to(mark_); }

 private:
  HandleStack& stack_;
  HandleStack::Mark mark_;
};

class Handle {
 public:
  /// Null.
  Handle() = default;
  explicit Handle(Object* object);

  static Handle from_cell(Object** cell) {
    Handle handle;
    handle.cell_ = cell;
    return handle;
  }

  Object* get() const { return cell_ == nullptr ? nullptr : *cell_; }
  Object* operator->() const { return *cell_; }
  Array* array() const { return static_cast<Array*>(get()); }
  explicit operator bool() const { return get() != nullptr; }

 private:
  Object** cell_ = nullptr;
};

}  // namespace godwit::vm

#include "gc/cycle/mark_queue.h"

namespace godwit::gc {

void MarkQueue::open(MarkTasks& buffer) {
  ++open_buffers_;
  buffer.reserve(kBufferLength);
}

void MarkQueue::flush(MarkTasks& buffer) {
  if (buffer.empty()) return;
  share(std::exchange(buffer, {}));
  --open_buffers_;
}

void MarkQueue::share(MarkTasks tasks) {
  const Locked locked(lock_);
  batches_.push_back(std::move(tasks));
  hungry_ = false;
  changed_.notify_all();
}

void MarkQueue::join() {
  const Locked locked(lock_);
  ++busy_workers_;
}

bool MarkQueue::take(MarkTasks& tasks) {
  const Locked locked(lock_);
  --busy_workers_;
  while (batches_.empty() && busy_workers_ > 0) {
    hungry_ = true;
    changed_.wait(lock_);
  }
  if (batches_.empty()) {
    hungry_ = false;
    changed_.notify_all();
    return false;
  }
  tasks.assign(batches_.back().begin(), batches_.back().end());
  batches_.pop_back();
  ++busy_workers_;
  return true;
}

bool MarkQueue::is_exhausted() {
  if (open_buffers_ != 0) return false;
  const Locked locked(lock_);
  return batches_.empty();
}

}  // namespace godwit::gc

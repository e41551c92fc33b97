#include "jfr/events/thread_buffer.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/fatal.h"
#include "vm/threads/thread.h"

namespace godwit::jfr {
namespace {

constexpr std::size_t kFirstBlockWords = 64;
constexpr std::size_t kLargestBlockWords = 4000;

std::atomic<std::uint64_t> lost = 0;
std::atomic<void (*)()> waker = nullptr;
/// Counts the blocks that the writer has freed.
std::atomic<std::uint64_t> progress = 1;
/// The count at which a thread has last given up waiting. Others need not wait as well.
std::atomic<std::uint64_t> stuck_at = 0;

std::atomic<ThreadBuffer*> new_buffers = nullptr;
/// The consumer's list, to which it moves the new ones.
ThreadBuffer* known_buffers = nullptr;

Nanos no_cost() { return 0; }

bool holds_up_safepoint() {
  const vm::Thread* thread = vm::Thread::current_or_null();
  return thread != nullptr && !thread->is_safe() && !thread->is_caught_up();
}

}  // namespace

struct ThreadBuffer::Block {
  explicit Block(std::size_t word_count)
      : capacity(word_count), words(std::make_unique_for_overwrite<Word[]>(word_count)) {}

  /// What it adds to the backlog once its thread has left it.
  std::size_t cost() const { return sizeof(Block) + capacity * kWordSize; }

  std::size_t capacity;
  std::unique_ptr<Word[]> words;
  const Word* last_top = nullptr;  // Published by `next`.
  std::atomic<Block*> next = nullptr;
};

ThreadBuffer::ThreadBuffer() : oldest_(new Block(kFirstBlockWords)), read_(oldest_->words.get()) { append_to(oldest_); }

ThreadBuffer::~ThreadBuffer() {
  backlog_ -= oldest_->cost();
  ++progress;
  delete oldest_;
}

ThreadBuffer& ThreadBuffer::create() {
  static const pthread_key_t exit_hook = [] {
    pthread_key_t key{};
    GW_CHECK(pthread_key_create(&key, close) == 0);
    return key;
  }();
  auto* buffer = current_ = new ThreadBuffer;
  pthread_setspecific(exit_hook, buffer);

  std::array<char, 16> name{};
  pthread_getname_np(pthread_self(), name.data(), name.size());
  buffer->set_owner({.java_id = 0, .os_id = gettid(), .is_virtual = false, .name = name.data(), .group_name = {}});

  buffer->next_ = new_buffers.load();
  while (!new_buffers.compare_exchange_weak(buffer->next_, buffer)) {
  }
  return *buffer;
}

void ThreadBuffer::close(void* buffer) {
  auto& self = *static_cast<ThreadBuffer*>(buffer);
  current_ = ready = nullptr;
  add_to_backlog(self.newest_.load()->cost());
  self.closed_.store(true, std::memory_order_release);
}

void ThreadBuffer::set_owner(const ThreadInfo& owner) {
  append(RecordHeader::kOwnerTag, no_cost, std::optional(owner));
  known_owner_ = owner.is_partial ? 0 : owner.java_id;
  ready = nullptr;
}

void ThreadBuffer::describe(const ThreadInfo& thread) {
  append(RecordHeader::kDescriptionTag, no_cost, std::optional(thread));
}

void ThreadBuffer::on_backlog(void (*wake)()) { waker = wake; }

void ThreadBuffer::wake_writer() {
  if (const auto wake = waker.load()) wake();
}

std::uint64_t ThreadBuffer::lost_bytes() { return lost; }

void ThreadBuffer::count_loss(std::uint64_t bytes) { lost += bytes; }

void ThreadBuffer::add_to_backlog(std::size_t size) {
  const std::size_t before = backlog_.fetch_add(size, std::memory_order_relaxed);
  if (before / kWakeBacklog != (before + size) / kWakeBacklog) wake_writer();
}

bool ThreadBuffer::wait_for_backlog_below(std::size_t limit) {
  constexpr timespec kNap{0, 500'000};
  std::uint64_t seen = 0;
  Nanos deadline = 0;
  while (backlog_.load(std::memory_order_relaxed) >= limit) {
    if (const std::uint64_t now = progress; now != seen) {
      seen = now;
      deadline = monotonic_now() + kPatience;
    } else if (monotonic_now() > deadline) {
      stuck_at = seen;
    }
    if (stuck_at == seen) return false;
    if (holds_up_safepoint()) break;
    nanosleep(&kNap, nullptr);
  }
  return true;
}

bool ThreadBuffer::grow(std::size_t needed, Word tag) {
  const bool has_room = never_waits_ || wait_for_backlog_below(kMaxBacklog);
  // Without its owner record, a thread's later events would be put down to another.
  const bool must_keep = tag == RecordHeader::kOwnerTag;
  if ((!has_room && !must_keep) || needed > RecordHeader::kMaxWords) {
    count_loss(needed * kWordSize);
    return false;
  }
  Block* full = newest_.load(std::memory_order_relaxed);
  const std::size_t cost = full->cost();
  auto* fresh = new Block(std::max(needed, std::min(2 * full->capacity, kLargestBlockWords)));
  add_to_backlog(cost);
  full->last_top = top.load(std::memory_order_relaxed);
  full->next.store(fresh, std::memory_order_release);
  append_to(fresh);
  return true;
}

void ThreadBuffer::append_to(Block* block) {
  end = block->words.get() + block->capacity;
  top.store(block->words.get(), std::memory_order_release);
  newest_.store(block, std::memory_order_release);
}

void ThreadBuffer::adopt_new_buffers() {
  for (ThreadBuffer* added = new_buffers.exchange(nullptr); added != nullptr;) {
    ThreadBuffer* buffer = std::exchange(added, added->next_);
    buffer->next_ = std::exchange(known_buffers, buffer);
  }
}

const Word* ThreadBuffer::limit_of(const Block& block) const {
  // The top belongs to this block only if the block has no successor afterwards.
  const Word* limit = top.load(std::memory_order_acquire);
  return block.next.load(std::memory_order_acquire) == nullptr ? limit : block.last_top;
}

void ThreadBuffer::peek_all(FunctionRef<void(std::span<const Word> records)> visit) {
  adopt_new_buffers();
  for (const ThreadBuffer* buffer = known_buffers; buffer != nullptr; buffer = buffer->next_) {
    const Block* last = buffer->newest_.load(std::memory_order_acquire);
    for (const Block* block = buffer->oldest_;; block = block->next) {
      visit({block == buffer->oldest_ ? buffer->read_ : block->words.get(), buffer->limit_of(*block)});
      if (block == last) break;
    }
  }
}

bool ThreadBuffer::drain_all(Visitor visit, std::size_t most_blocks) {
  adopt_new_buffers();
  bool is_all = true;
  for (ThreadBuffer** link = &known_buffers; *link != nullptr;) {
    ThreadBuffer* buffer = *link;
    const bool was_closed = buffer->closed_.load(std::memory_order_acquire);
    const bool is_empty = buffer->drain(visit, most_blocks);
    is_all = is_all && is_empty;
    if (was_closed && is_empty) {
      *link = buffer->next_;
      delete buffer;
    } else {
      link = &buffer->next_;
    }
  }
  return is_all;
}

bool ThreadBuffer::drain(Visitor visit, std::size_t most_blocks) {
  // Read once, so that a thread that commits faster than the writer reads cannot keep it here.
  const Block* last = newest_.load(std::memory_order_acquire);
  while (oldest_ != last) {
    if (most_blocks-- == 0) return false;
    visit({read_, oldest_->last_top}, owner_);
    backlog_ -= oldest_->cost();
    ++progress;
    delete std::exchange(oldest_, oldest_->next.load());
    read_ = oldest_->words.get();
  }
  const Word* limit = limit_of(*oldest_);
  if (limit != read_) visit({std::exchange(read_, limit), limit}, owner_);
  return true;
}

}  // namespace godwit::jfr

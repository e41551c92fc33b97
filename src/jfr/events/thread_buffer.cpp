#include "jfr/events/thread_buffer.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/fatal.h"

namespace godwit::jfr {
namespace {

constexpr std::size_t kFirstBlockWords = 64;
constexpr std::size_t kLargestBlockWords = 2048;

std::atomic<std::size_t> backlog = 0;
std::atomic<std::uint64_t> lost = 0;
std::atomic<void (*)()> wake_writer = nullptr;

std::atomic<ThreadBuffer*> new_buffers = nullptr;
/// The consumer's list, to which it moves the new ones.
ThreadBuffer* known_buffers = nullptr;

void add_to_backlog(std::size_t size) {
  const std::size_t before = backlog.fetch_add(size, std::memory_order_relaxed);
  if (before / ThreadBuffer::kWakeBacklog == (before + size) / ThreadBuffer::kWakeBacklog) return;
  if (const auto wake = wake_writer.load()) wake();
}

}  // namespace

struct ThreadBuffer::Block {
  explicit Block(std::size_t word_count)
      : capacity(word_count), words(std::make_unique_for_overwrite<Word[]>(word_count)), top(words.get()) {}

  /// What it adds to the backlog once its thread has left it.
  std::size_t cost() const { return sizeof(Block) + capacity * kWordSize; }

  std::size_t capacity;
  std::unique_ptr<Word[]> words;
  std::atomic<const Word*> top;
  Block* next = nullptr;  // Published by `newest_`.
};

ThreadBuffer::ThreadBuffer() : oldest_(new Block(kFirstBlockWords)), read_(oldest_->words.get()) { append_to(oldest_); }

ThreadBuffer::~ThreadBuffer() {
  backlog -= oldest_->cost();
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
  current_ = nullptr;
  add_to_backlog(self.newest_.load()->cost());
  self.closed_.store(true, std::memory_order_release);
}

void ThreadBuffer::on_backlog(void (*wake)()) { wake_writer = wake; }

std::uint64_t ThreadBuffer::lost_bytes() { return lost; }

bool ThreadBuffer::grow(std::size_t needed, bool must_keep) {
  if (backlog.load(std::memory_order_relaxed) >= kMaxBacklog && !must_keep && !never_drops_) {
    lost += needed * kWordSize;
    return false;
  }
  Block* full = newest_.load(std::memory_order_relaxed);
  full->next = new Block(std::max(needed, std::min(2 * full->capacity, kLargestBlockWords)));
  add_to_backlog(full->cost());
  append_to(full->next);
  return true;
}

void ThreadBuffer::append_to(Block* block) {
  top_ = block->words.get();
  end_ = top_ + block->capacity;
  published_top_ = &block->top;
  newest_.store(block, std::memory_order_release);
}

void ThreadBuffer::drain_all(Visitor visit) {
  for (ThreadBuffer* added = new_buffers.exchange(nullptr); added != nullptr;) {
    ThreadBuffer* buffer = std::exchange(added, added->next_);
    buffer->next_ = std::exchange(known_buffers, buffer);
  }
  for (ThreadBuffer** link = &known_buffers; *link != nullptr;) {
    ThreadBuffer* buffer = *link;
    const bool was_closed = buffer->closed_.load(std::memory_order_acquire);
    buffer->drain(visit);
    if (was_closed) {
      *link = buffer->next_;
      delete buffer;
    } else {
      link = &buffer->next_;
    }
  }
}

void ThreadBuffer::drain(Visitor visit) {
  // Read once, so that a thread that commits faster than the writer reads cannot keep it here.
  const Block* last = newest_.load(std::memory_order_acquire);
  while (oldest_ != last) {
    drain_block(visit);
    backlog -= oldest_->cost();
    delete std::exchange(oldest_, oldest_->next);
    read_ = oldest_->words.get();
  }
  drain_block(visit);
}

void ThreadBuffer::drain_block(Visitor visit) {
  const Word* top = oldest_->top.load(std::memory_order_acquire);
  while (read_ != top) {
    RecordReader record(read_);
    const Word header = record.word();
    read_ += header >> kSizeShift;
    if (const Word tag = header & kOwnerTag; tag == kOwnerTag) {
      owner_record_.assign(record.position(), read_);
    } else {
      visit(tag, record, *RecordReader(owner_record_.data()).thread());
    }
  }
}

}  // namespace godwit::jfr

#include "gc/heap.h"

#include "gc/cycle/driver.h"
#include "gc/mutator_state.h"

namespace godwit::gc {

struct Heap::State : Collector {
  using Collector::Collector;

  Driver driver{*this};
};

Heap::Heap(Runtime& runtime, const HeapOptions& options) : state_(std::make_unique<State>(runtime, options)) {}

Heap::~Heap() = default;

std::unique_ptr<MutatorState> Heap::make_mutator_state() {
  return std::make_unique<MutatorState>(
      MutatorState{state_->heap, state_->runtime, state_->driver, state_->options.verify});
}

void Heap::start() { state_->driver.start(); }

void Heap::stop() { state_->driver.stop(); }

RootStore& Heap::strong_roots() { return state_->heap.strong_roots; }

RootStore& Heap::native_roots() { return state_->heap.native_roots; }

RootStore& Heap::weak_roots() { return state_->heap.weak_roots; }

RootStore& Heap::class_roots() { return state_->heap.class_roots; }

void Heap::collect() { state_->driver.collect(); }

void Heap::request_major_cycle(std::string_view cause) { state_->driver.request_major_cycle(cause); }

bool Heap::find_paths(PathQuery& query) { return state_->driver.find_paths(query); }

void Heap::pin(Object* object) { state_->heap.relocator.pin(address_of(object)); }

void Heap::unpin(Object* object) { state_->heap.relocator.unpin(address_of(object)); }

bool Heap::has_pending_references() { return state_->references.has_pending(); }

void Heap::wait_for_pending_references() {
  state_->runtime.block([&] { state_->references.wait_for_pending(); });
}

Object* Heap::take_pending_references() { return state_->references.pending_list().exchange(nullptr); }

std::size_t Heap::used() const { return state_->heap.space.usage().used; }

std::size_t Heap::committed() const { return state_->heap.space.usage().committed; }

std::size_t Heap::max_size() const { return state_->heap.space.max_size(); }

}  // namespace godwit::gc

#include "toy_runtime.h"

#include "base/reservation.h"
#include "gc/events.h"

namespace godwit::gc::toy {
namespace {

constexpr std::array<std::uint32_t, 3> kNodeOffsets{16, 24, 32};
constexpr std::array<std::uint32_t, 3> kReferenceOffsets{8, 16, 24};
constexpr ReferenceLayout kReferenceLayout{.referent = 8, .discovered = 16, .next = 24, .soft_timestamp = 32};

Shape reference_shape(ReferenceKind kind) {
  return {ShapeKind::kInstance, kind, 0, false, sizeof(Reference), kReferenceOffsets};
}

void count_cycle(const CycleEnded& event) { ++(event.name == "Godwit Minor" ? Counts::minors : Counts::majors); }
void count_phase(const PhaseEnded& event) { Counts::pauses += event.is_pause ? 1 : 0; }
void count_stall(const AllocationStalled& /*event*/) { ++Counts::stalls; }

}  // namespace

const Shapes& shapes() {
  static const Reservation memory(sizeof(Shapes), Reservation::Use::kLowData);
  static const Shapes* const all = new (pointer_to<void>(memory.begin())) Shapes{
      .node = {ShapeKind::kInstance, ReferenceKind::kNone, 0, false, sizeof(Node), kNodeOffsets},
      .bytes = {ShapeKind::kPrimitiveArray, ReferenceKind::kNone, 0, false, 0, {}},
      .slots = {ShapeKind::kReferenceArray, ReferenceKind::kNone, 3, false, 0, {}},
      .soft = reference_shape(ReferenceKind::kSoft),
      .weak = reference_shape(ReferenceKind::kWeak),
      .final = reference_shape(ReferenceKind::kFinal),
      .phantom = reference_shape(ReferenceKind::kPhantom),
  };
  return *all;
}

Thread::Thread(World& world) : Mutator(world.heap), world_(world) {
  {
    const std::scoped_lock locked(world.list_lock_);
    world.threads_.push_back(this);
  }
  enter();
  attach();
}

Thread::~Thread() {
  detach();
  leave();
  const std::scoped_lock locked(world_.list_lock_);
  std::erase(world_.threads_, this);
}

void Thread::enter() {
  {
    std::unique_lock locked(world_.state_lock_);
    world_.state_changed_.wait(locked, [&] { return !is_held_; });
    is_running_ = true;
  }
  catch_up();
}

void Thread::leave() {
  const std::scoped_lock locked(world_.state_lock_);
  is_running_ = false;
  world_.state_changed_.notify_all();
}

void Thread::poll() {
  if (is_held_.load(std::memory_order_relaxed)) world_.block([] {});
}

Node* Thread::new_node(std::int64_t id) {
  poll();
  auto* node = static_cast<Node*>(allocate(shapes().node, 0));
  if (node != nullptr) node->id = id;
  return node;
}

Array* Thread::new_array(const Shape& shape, std::size_t length) {
  poll();
  return static_cast<Array*>(allocate(shape, static_cast<std::int32_t>(length)));
}

Reference* Thread::new_reference(const Shape& shape, Node* const& referent) {
  poll();
  auto* reference = static_cast<Reference*>(allocate(shape, 0));
  if (reference == nullptr) return nullptr;
  reference->referent.store(referent);
  reference->timestamp = world_.soft_clock.load();
  return reference;
}

void World::hold(Thread& thread) {
  std::unique_lock locked(state_lock_);
  thread.is_held_ = true;
  state_changed_.wait(locked, [&] { return !thread.is_running_; });
}

void World::release(Thread& thread) {
  const std::scoped_lock locked(state_lock_);
  thread.is_held_ = false;
  state_changed_.notify_all();
}

// Yielding after a pause lets mutators run in phases that would otherwise be over before they woke.
void World::pause(FunctionRef<void()> work) {
  const std::scoped_lock locked(list_lock_);
  for (Thread* thread : threads_) thread->is_held_ = true;
  for (Thread* thread : threads_) hold(*thread);
  work();
  for (Thread* thread : threads_) release(*thread);
  std::this_thread::yield();
}

void World::handshake(FunctionRef<void(Mutator&)> work) {
  const std::scoped_lock locked(list_lock_);
  for (Thread* thread : threads_) {
    hold(*thread);
    thread->catch_up();
    work(*thread);
    release(*thread);
  }
}

void World::visit_stack(Mutator& mutator, FunctionRef<void(Object*&)> visit) {
  for (Object*& object : static_cast<Thread&>(mutator).stack_) {
    if (object != nullptr) visit(object);
  }
}

void World::block(FunctionRef<void()> wait) {
  auto& thread = static_cast<Thread&>(Mutator::current());
  thread.leave();
  wait();
  thread.enter();
}

const ReferenceLayout& World::reference_layout() { return kReferenceLayout; }

void World::run_threads(int count, const std::function<void(Thread&, int)>& work) {
  const auto run_all = [&] {
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int number = 0; number < count; ++number) {
      threads.emplace_back([&, number] {
        Thread thread(*this);
        work(thread, number);
      });
    }
  };
  Mutator::current_or_null() == nullptr ? run_all() : block(run_all);
}

Counts::Counts() {
  minors = majors = pauses = stalls = 0;
  Channel<CycleEnded>::subscribe(count_cycle);
  Channel<PhaseEnded>::subscribe(count_phase);
  Channel<AllocationStalled>::subscribe(count_stall);
}

Counts::~Counts() {
  Channel<CycleEnded>::unsubscribe(count_cycle);
  Channel<PhaseEnded>::unsubscribe(count_phase);
  Channel<AllocationStalled>::unsubscribe(count_stall);
}

void churn_until(Thread& thread, const std::function<bool()>& done) {
  while (!done()) GW_CHECK(thread.new_array(shapes().bytes, 1000) != nullptr);
}

}  // namespace godwit::gc::toy

#include "jfr/leaks/leaks.h"

#include <algorithm>

#include "gc/events.h"
#include "jfr/control/controller.h"
#include "jfr/events/commit.h"
#include "jfr/leaks/report.h"
#include "jfr/leaks/sample_queue.h"
#include "vm/classes/unloading/unloading.h"
#include "vm/events.h"

namespace godwit::jfr {
namespace {

constexpr TypeIndex kEvent = index_of("jdk.OldObjectSample");

/// A program that lives with a full heap gets no more reports than this allows.
constexpr Nanos kTimeBetweenEmergencies = 60 * kNanosPerSecond;

class Sampler {
 public:
  /// Takes no lock unless it samples.
  void offer(const vm::AllocatedSlowly& allocation) {
    static thread_local std::uint64_t counted = 0;
    const std::uint64_t own = vm::Thread::current().allocated_bytes();
    // Of a thread that was busy before the sampler began, no more than has led up to this object.
    const std::uint64_t weight = std::min(own - std::exchange(counted, own), allocation.size + kLargestBuffer);
    const std::uint64_t position = allocated_ += weight;
    if (position < next_position_.load(std::memory_order_relaxed)) return;
    const Nanos start = monotonic_now();
    add(allocation, position);
    TurnedAway::note_timed(kEvent, start);
  }

  void open(std::size_t capacity) {
    const Locked locked(lock_);
    queue_ = SampleQueue<Sample>(capacity);
    allocated_ = allocated_at_cycle_ = 0;
    update_next_position();
  }

  void drop_dead(const gc::CycleEnded& cycle) {
    const Locked locked(lock_);
    const std::uint64_t allocated = allocated_;
    const Nanos millis = std::max<Nanos>((cycle.end - std::exchange(last_cycle_end_, cycle.end)) / kNanosPerMilli, 1);
    queue_.set_pace((allocated - std::exchange(allocated_at_cycle_, allocated)) / millis);
    tested_until_ = cycle.start;
    heap_used_ = cycle.after.used;
    if (is_reporting_) return;
    queue_.remove_if([](const Sample& sample) { return sample.object->is_null(); });
    update_next_position();
  }

  void outlive(const vm::FreeingMetadata& dead) {
    std::vector<vm::Class*> classes(dead.classes.begin(), dead.classes.end());
    std::ranges::sort(classes);
    std::vector<std::shared_ptr<Epitaph>> unused;
    {
      const Locked locked(lock_);
      for (std::size_t index = 0; index < queue_.size(); ++index) queue_[index].stack.outlive(classes, graveyard_);
      unused = graveyard_.sweep();
    }
    Graveyard::forget(unused);
  }

  void report(Nanos cutoff) {
    std::vector<Sample*> samples;
    std::vector<gc::Slot*> objects;
    {
      const Locked locked(lock_);
      is_reporting_ = true;
      update_next_position();
      for (std::size_t index = 0; index < queue_.size(); ++index) {
        objects.push_back(samples.emplace_back(&queue_[index])->object);
      }
    }
    const vm::ClassesHeld held;
    Chains chains;
    if (cutoff > 0 && !objects.empty()) chains.search(objects, cutoff);
    const Locked locked(lock_);
    report_samples(samples, chains, tested_until_);
    is_reporting_ = false;
    update_next_position();
  }

 private:
  static constexpr std::uint64_t kLargestBuffer = 64 * kKiB;

  void update_next_position() GW_REQUIRES(lock_) {
    next_position_ = is_reporting_ ? UINT64_MAX : queue_.next_position();
  }

  [[gnu::noinline]] void add(const vm::AllocatedSlowly& allocation, std::uint64_t position) {
    auto sample = std::make_unique<Sample>(allocation.object);
    sample->size = allocation.size;
    sample->thread = vm::Thread::current().current_identity();
    if (sample->thread != nullptr && is_excluded(sample->thread->java_id)) return;
    if (ActiveSettings::stack_trace(kEvent)) {
      Stack stack;
      stack.capture_current(0);
      sample->stack = SavedStack(stack.raw());
    }
    const Locked locked(lock_);
    if (position < next_position_) return;
    sample->heap_used = heap_used_;
    queue_.add(position, std::move(sample));
    update_next_position();
  }

  std::atomic<std::uint64_t> allocated_ = 0;
  std::atomic<std::uint64_t> next_position_ = 0;

  Mutex lock_{LockRank::kRecorderData};  // No holder waits for a safepoint.
  SampleQueue<Sample> queue_ GW_GUARDED_BY(lock_){0};
  Graveyard graveyard_ GW_GUARDED_BY(lock_);
  bool is_reporting_ GW_GUARDED_BY(lock_) = false;  // Samples neither come nor go meanwhile.
  Nanos tested_until_ GW_GUARDED_BY(lock_) = 0;     // An older sample has lived through a whole cycle.
  std::uint64_t allocated_at_cycle_ GW_GUARDED_BY(lock_) = 0;
  Nanos last_cycle_end_ GW_GUARDED_BY(lock_) = 0;
  std::size_t heap_used_ GW_GUARDED_BY(lock_) = 0;
};

Sampler& sampler() {
  static Sampler only;
  return only;
}

void on_allocation(const vm::AllocatedSlowly& allocation) { sampler().offer(allocation); }

void on_settings(const SettingsChanged& change) {
  static bool is_open = false;
  if (std::exchange(is_open, change.settings[kEvent].enabled) == change.settings[kEvent].enabled) return;
  sampler().open(is_open ? recorder_options.old_object_queue_size : 0);
  (is_open ? Channel<vm::AllocatedSlowly>::subscribe : Channel<vm::AllocatedSlowly>::unsubscribe)(on_allocation);
}

// The program may be about to end, or to drop what it has leaked, so this cannot wait for a dump.
void on_exhaustion(const gc::HeapExhausted& /*event*/) {
  static std::atomic<Nanos> next_emergency = 0;
  if (!ActiveSettings::enabled(kEvent) || ThreadBuffer::current().is_recorders_own()) return;
  const Nanos now = monotonic_now();
  Nanos due = next_emergency;
  if (now < due || !next_emergency.compare_exchange_strong(due, now + kTimeBetweenEmergencies)) return;
  Controller::get().perform([] {
    Controller::announce_dump(kNever);
    Controller::get().flush();
  });
}

}  // namespace

void prepare_leak_sampler() {
  Channel<SettingsChanged>::subscribe(on_settings);
  Channel<RecordingWanted>::subscribe([](const RecordingWanted& wanted) { sampler().report(wanted.cutoff); });
  Channel<gc::HeapExhausted>::subscribe(on_exhaustion);
  Channel<gc::CycleEnded>::subscribe([](const gc::CycleEnded& cycle) { sampler().drop_dead(cycle); });
  Channel<vm::FreeingMetadata>::subscribe([](const vm::FreeingMetadata& dead) { sampler().outlive(dead); });
}

}  // namespace godwit::jfr

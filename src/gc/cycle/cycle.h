// One collection, from the pause that starts marking to the last freed region. Read `Cycle::run` first.
#pragma once

#include <vector>

#include "gc/cycle/marker.h"
#include "gc/cycle/selector.h"
#include "gc/paths/snapshot.h"

namespace godwit::gc {

/// What lasts from one cycle to the next.
struct Collector {
  Collector(Runtime& host, const HeapOptions& heap_options) : runtime(host), options(heap_options) {}

  Runtime& runtime;
  const HeapOptions options;
  HeapState heap{options};
  ReferenceProcessor references{heap, runtime};
  const std::unique_ptr<Selector> selector = make_selector(options.stress);
  std::size_t retained_bytes = 0;
};

class Cycle : Pinned {
 public:
  /// `on_progress` is called when the plan's query has been answered, and when there may be new room for a stalled
  /// allocation.
  Cycle(Collector& collector, const Plan& plan, FunctionRef<void()> on_progress);

  Outcome run();

 private:
  using Step = void (Cycle::*)();

  /// Returns once every mutator has caught up and has been outside any barrier.
  void handshake();
  void pause(std::string_view name, Step step);
  void pause(std::string_view name, FunctionRef<void()> work);
  void concurrently(std::string_view name, Step step);
  void report_phase(std::string_view name, bool is_pause, Nanos start, Nanos end) const;
  void report_cycle(HeapUsage before);

  void start_marking();
  void search_paths();
  void mark();
  void try_to_end_marking();
  void continue_marking();
  void clear_references();
  void verify();
  void select_regions();
  void start_relocating();
  void relocate();
  void promote_in_place();
  void unload_classes();
  void finish();

  template <typename Visit>
  void for_each_promoted_slot(Visit visit);

  Collector& collector_;
  HeapState& heap_;
  const Plan plan_;
  const FunctionRef<void()> on_progress_;
  Marker marker_;
  bool keeps_all_classes_ = true;
  std::unique_ptr<Snapshot> snapshot_;
  Generations generations_;
  std::vector<Region*> condemned_;
  std::vector<Region*> promoted_;  // Turned old without moving.
  Outcome outcome_;
  Nanos sum_of_pauses_ = 0;
  Nanos longest_pause_ = 0;
};

}  // namespace godwit::gc

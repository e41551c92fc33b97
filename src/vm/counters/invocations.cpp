#include "vm/counters/invocations.h"

#include <algorithm>
#include <charconv>
#include <cstdio>

#include "base/hash_map.h"
#include "base/mutex.h"
#include "base/options.h"
#include "base/process.h"
#include "base/text/format.h"
#include "vm/classes/unloading/unloading.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/diagnostic_commands.h"
#include "vm/events.h"
#include "vm/probes/probe.h"

namespace godwit::vm {
namespace {

using MethodCounters = std::array<CounterId, 2>;  // By Counted.

constexpr std::array<std::string_view, 6> kKinds{"total", "static", "virtual", "final", "synchronized", "native"};

/// A method is static, virtual or final, by how it is called, and may also be of the last two kinds.
struct Totals {
  std::array<std::uint64_t, kKinds.size()> invocations{};
  std::array<std::uint64_t, kKinds.size()> back_edges{};

  void add(const MethodCount& count) {
    const Method& method = *count.method;
    const bool is_static = method.is(Access::kStatic);
    const bool is_direct = method.dispatch == Dispatch::kDirect || method.is(Access::kFinal);
    const std::array is_of_kind{true,
                                is_static,
                                !is_static && !is_direct,
                                !is_static && is_direct,
                                method.is(Access::kSynchronized),
                                method.is(Access::kNative)};
    for (std::size_t kind = 0; kind < kKinds.size(); ++kind) {
      if (!is_of_kind[kind]) continue;
      invocations[kind] += count.invocations;
      back_edges[kind] += count.back_edges;
    }
  }
};

constinit Mutex lock{LockRank::kCounters};
HashMap<const Method*, MethodCounters, PointerHash> by_method GW_GUARDED_BY(lock);
Totals unloaded GW_GUARDED_BY(lock);

bool is_declared(const Method& method) {
  const std::span<const Method> declared = method.holder->methods;
  return address_of(&method) - address_of(declared.data()) < declared.size_bytes();
}

MethodCount count_in(const CounterSums& sums, const Method* method, const MethodCounters& counters) {
  const std::uint64_t calls = sums[counters.front()];
  return {method, calls == 0 ? 0 : options().counter_preset + calls, sums[counters.back()]};
}

void visit_counts(FunctionRef<void(const MethodCount&)> visit) GW_REQUIRES(lock) {
  const CounterSums sums;
  for (const auto& [method, counters] : by_method) {
    if (sums[counters.front()] != 0) visit(count_in(sums, method, counters));
  }
}

void forget_methods(const FreeingMetadata& freeing) {
  if (freeing.classes.empty()) return;
  const Locked locked(lock);
  const CounterSums sums;
  std::vector<CounterId> freed;
  for (const Class* type : freeing.classes) {
    for (const Method& method : type->methods) {
      const auto entry = by_method.find(&method);
      if (entry == by_method.end()) continue;
      const MethodCount count = count_in(sums, &method, entry->second);
      unloaded.add(count);
      if (count.invocations != 0) publish([&] { return MethodCountEnded{count}; });
      freed.insert(freed.end(), entry->second.begin(), entry->second.end());
      by_method.erase(entry);
    }
  }
  free_counters(freed);
}

std::string run_histogram_command(std::string_view arguments) {
  if (!counts_invocations()) throw CommandError("The VM was not started with -XX:+CountInvocations");
  std::size_t limit = SIZE_MAX;
  const auto [end, error] = std::from_chars(arguments.begin(), arguments.end(), limit);
  if (!arguments.empty() && (error != std::errc{} || end != arguments.end())) {
    throw CommandError(format("'{}' is not a number of methods", arguments));
  }
  return invocation_histogram(limit);
}

void print_histogram(const VmExiting& /*event*/) { print_text(stdout, invocation_histogram(SIZE_MAX)); }

}  // namespace

bool counts_invocations() { return options().count_invocations || options().print_invocations; }

void start_counting() {
  register_command({"VM.invocations",
                    "Prints how often each method has been called, under -XX:+CountInvocations.\n"
                    "<n>  only the n most called",
                    run_histogram_command});
  if (!counts_invocations()) return;
  // It plants nothing, but keeps ready-made code and routines from standing in for a translation.
  static constexpr Instrument kWatcher{[](Probe& /*probe*/) { return false; }, nullptr};
  add_instrument(kWatcher);
  Channel<FreeingMetadata>::subscribe(forget_methods);
  if (options().print_invocations) Channel<VmExiting>::subscribe(print_histogram);
}

CounterId counter_of(const Method& method, Counted what) {
  if (!counts_invocations() || !is_declared(method)) return CounterId::kNone;
  const Locked locked(lock);
  CounterId& counter = by_method[&method][static_cast<std::size_t>(what)];
  if (counter == CounterId::kNone) counter = make_counter(options().counter_preset);
  return counter;
}

void count_native_call(Method& method, const Shares& shares) {
  if (method.native_calls == CounterId::kNone) {
    if (!counts_invocations()) return;
    method.native_calls = counter_of(method, Counted::kCalls);
  }
  shares.add(method.native_calls);
}

void for_each_method_count(FunctionRef<void(const MethodCount&)> visit) {
  const Locked locked(lock);
  visit_counts(visit);
}

std::string invocation_histogram(std::size_t limit) {
  struct Row {
    std::uint64_t invocations;
    std::uint64_t back_edges;
    std::string name;
  };
  std::vector<Row> rows;
  Totals totals;
  {
    const Locked locked(lock);
    totals = unloaded;
    visit_counts([&](const MethodCount& count) {
      totals.add(count);
      rows.push_back({count.invocations, count.back_edges, to_standard_utf8(count.method->describe())});
    });
  }
  std::ranges::sort(rows, [](const Row& left, const Row& right) {
    return std::tie(right.invocations, left.name) < std::tie(left.invocations, right.name);
  });
  rows.resize(std::min(limit, rows.size()));

  const auto line = [](const auto& invocations, const auto& back_edges, std::string_view name) {
    return format("{:>20} {:>20}  {}\n", invocations, back_edges, name);
  };
  std::string text = line("Invocations", "Back edges", "Method");
  for (const Row& row : rows) text += line(row.invocations, row.back_edges, row.name);
  text += '\n';
  for (std::size_t kind = 0; kind < kKinds.size(); ++kind) {
    text += line(totals.invocations[kind], totals.back_edges[kind], kKinds[kind]);
  }
  return text;
}

}  // namespace godwit::vm

#include "vm/probes/probe.h"

#include "base/hash_map.h"
#include "base/mutex.h"
#include "vm/classes/class.h"
#include "vm/code/body.h"
#include "vm/code/compiled/code_cache.h"
#include "vm/code/compiled/compiled_code.h"
#include "vm/code/compiled/dependencies.h"
#include "vm/counters/invocations.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/thread.h"
#include "vm/translator/translator.h"

namespace godwit::vm {
namespace {

/// An epoch is a multiple of this, which leaves room for an Arming.
constexpr std::uint32_t kEpochStep = 4;
constexpr std::size_t kMostInstruments = 16;

constinit Mutex instruments_lock{LockRank::kLeaf};
std::array<const Instrument*, kMostInstruments> all_instruments;
std::atomic<std::size_t> instrument_count = 0;

std::uint32_t epoch = kEpochStep;
bool keeps_locals = false;

/// In the pause, once the epoch has moved on. Only a probe that was asked in the last epoch can be in compiled code.
bool has_rearmed_probe(const Body& body) {
  bool has_changed = false;
  for (const Op& op : body.code.ops) {
    if (op.code != Opcode::kProbe) continue;
    Probe& probe = probe_at(body, op);
    const std::uint32_t old_arming = probe.state - (epoch - kEpochStep);
    if (old_arming < kEpochStep && arming_of(probe) != static_cast<Arming>(old_arming)) has_changed = true;
  }
  return has_changed;
}

bool is_due(Probe& probe, const Thread& thread) {
  return arming_of(probe) != Arming::kDormant || thread.is_stepping.load(std::memory_order_relaxed);
}

void discard_rearmed_code() {
  HashMap<const Body*, bool, PointerHash> is_changed;
  for_each_code([&](CompiledCode& code) {
    bool is_stale = false;
    for (const Scope& scope : code.scopes) {
      const auto [entry, is_new] = is_changed.try_emplace(scope.body);
      if (is_new) entry.value() = has_rearmed_probe(*scope.body);
      is_stale = is_stale || entry->second;
    }
    if (!is_stale) return;
    code.retire();
    code.invalidate_frames();
  });
}

}  // namespace

void add_instrument(const Instrument& instrument) {
  const Locked locked(instruments_lock);
  GW_CHECK(instrument_count < kMostInstruments);
  all_instruments[instrument_count] = &instrument;
  ++instrument_count;
}

std::span<const Instrument* const> instruments() { return {all_instruments.data(), instrument_count.load()}; }

bool is_unwatched() { return instruments().empty() && !keeps_locals && !counts_invocations(); }

void replant(std::span<Method* const> methods) {
  // A first translation reaches no safepoint, so after this none is under way with the instruments' old answers.
  handshake_all([](Thread& /*thread*/) {});
  std::vector<Body*> bodies;
  for (Method* method : methods) {
    const Body* old = method->body;
    if (old != nullptr && !old->is_intrinsic) bodies.push_back(&translate_with_probes(*method));
  }
  if (!bodies.empty()) replace_bodies(bodies);
}

void rearm() {
  pause_all([] {
    epoch += kEpochStep;
    for_each_thread([](Thread& thread) { thread.probe_epoch = 0; });
    discard_rearmed_code();
  });
}

void keep_local_variables() { keeps_locals = true; }

bool keeps_local_variables() { return keeps_locals; }

void set_stepping(Thread& thread, bool is_stepping) {
  if (thread.is_stepping.exchange(is_stepping) == is_stepping) return;
  thread.probe_epoch = 0;
  thread.poll_limit = Thread::kWanted;  // It chooses its new limit when it answers.
}

Body& translate_with_probes(Method& method) {
  const RegisterCode* ready = method.info->code->translation;
  if (ready != nullptr && is_unwatched()) return Body::create_sharing(method, *ready);
  CodeWriter writer = translate(file_of(method), *method.info, {&method, keeps_locals});
  if (const Revision* revision = method.info->code->revision) writer.map_constants(revision->pool_map);
  Body& body = Body::create(method, writer.finish());
  if (keeps_locals) body.code.kept = {method.info->code->max_locals, method.info->arguments};
  for (const auto& [index, probe] : writer.probes()) {
    const Op& op = body.code.ops[index];
    body.site(op).value = address_of(new (&probe_at(body, op)) Probe(probe));
  }
  return body;
}

Probe& probe_at(const Body& body, const Op& op) {
  return *pointer_to<Probe>(address_of(&body) + op.site + sizeof(Site));
}

std::uint32_t probe_epoch() { return epoch; }

// The first answer of an epoch stands, or a change that the pause has yet to see could be hidden from it.
Arming arming_of(Probe& probe) {
  if (probe.instrument->arming == nullptr) return Arming::kArmed;
  const std::atomic_ref state(probe.state);
  std::uint32_t seen = state.load(std::memory_order_relaxed);
  if (seen - epoch >= kEpochStep) {
    const std::uint32_t answer = epoch + static_cast<std::uint32_t>(probe.instrument->arming(probe));
    if (state.compare_exchange_strong(seen, answer)) seen = answer;
  }
  return static_cast<Arming>(seen - epoch);
}

Word reach_probe(Probe* probe) {
  Thread& self = Thread::current();
  if (is_due(*probe, self)) return probe->instrument->fire(*probe, self.arguments.data());
  self.probe_epoch = epoch;
  return 0;
}

bool is_dormant_handler(const Body& body, std::uint32_t target) {
  const Op& op = body.code.ops[target + 1];
  if (op.code != Opcode::kProbe) return false;
  Probe& probe = probe_at(body, op);
  return probe.point == ProbePoint::kUnwind && !is_due(probe, Thread::current());
}

}  // namespace godwit::vm

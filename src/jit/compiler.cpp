// When methods are compiled, and the thread that compiles them.

#include "jit/compiler.h"

#include <deque>
#include <map>

#include "base/mutex.h"
#include "base/options.h"
#include "jit/compilation.h"
#include "vm/code/compiled/code_cache.h"
#include "vm/code/compiled/tiering.h"
#include "vm/objects/handle.h"
#include "vm/threads/safepoint.h"

namespace godwit::jit {
namespace {

/// A method whose code has guessed wrong this often is compiled with no speculation, so that none deoptimises for ever.
constexpr std::uint32_t kMostWrongGuesses = 6;

/// Loop iterations that count as much as one call.
constexpr std::uint64_t kIterationsPerCall = 8;

/// While a loop waits for its code, it asks again after this many iterations.
constexpr std::uint64_t kIterationsBetweenAsking = 500;

/// One way into a method: a call, or one of its loops.
struct Entry {
  vm::CompiledCode* code = nullptr;
  bool was_asked_for = false;
  bool is_queued = false;
  bool has_failed = false;

  bool has_code() const { return code != nullptr && !code->is_retired(); }
};

void ask_again_after(vm::Counter& counter, std::uint64_t steps) { counter.limit = counter.count + steps; }

class Compiler final : public vm::Tiering {
 public:
  void first_call(vm::Body& body) override {
    if (options().execution_mode == ExecutionMode::kCompiled) {
      compile({.body = &body, .osr_entry = 0, .speculates = false, .may_poll = false});
    }
  }

  void method_is_hot(vm::Body& body) override {
    ask_again_after(body.invocations, options().compile_threshold);
    request(body, 0);
  }

  const vm::CompiledCode* loop_is_hot(vm::Body& body, OpIndex loop) override {
    const std::uint64_t threshold = options().compile_threshold;
    if (body.back_edges.count < threshold * kIterationsPerCall) {
      body.back_edges.limit = threshold * kIterationsPerCall;
      return nullptr;
    }
    // Short loops in a method that is called often need no entry of their own: the next call will do.
    const bool is_called_again = body.invocations.count > 1;
    const bool is_long = body.back_edges.count / (body.invocations.count + 1) > threshold;
    const bool is_left_behind = is_called_again && request(body, 0) != nullptr;
    const bool wants_entry = options().on_stack_replacement && (is_long || is_left_behind || !is_called_again);
    const vm::CompiledCode* code = wants_entry ? request(body, loop) : nullptr;
    // A frame that has left the code, perhaps only to run a handler, comes back at its next Loop.
    ask_again_after(body.back_edges, code != nullptr ? 0 : kIterationsBetweenAsking);
    return code;
  }

  void code_retired(vm::CompiledCode& code) override {
    // The interpreter gets some time to see what has changed.
    vm::Body& body = code.body();
    ask_again_after(body.invocations, options().compile_threshold / 4);
    ask_again_after(body.back_edges, options().compile_threshold);
    const Locked locked(lock_);
    if (Entry& entry = entries_[{&body, code.osr_entry}]; entry.code == &code) entry.code = nullptr;
  }

  void classes_died() override {
    const Locked locked(lock_);
    std::erase_if(entries_, [](const auto& entry) { return entry.first.first->method->holder->is_dead(); });
    std::erase_if(queue_, [](const BuildRequest& each) { return each.body->method->holder->is_dead(); });
  }

  [[noreturn]] void serve() {
    while (true) {
      const vm::HandleScope scope;
      const BuildRequest next = take_request();
      const Outcome outcome = compile(next);
      const Locked locked(lock_);
      Entry& entry = entries_[{next.body, next.osr_entry}];
      const bool is_usable = outcome.code != nullptr && !outcome.code->is_retired();
      entry = {.code = is_usable ? outcome.code : nullptr, .has_failed = !outcome.may_retry};
      finished_.notify_all();
    }
  }

 private:
  /// Returns the code if it is there, and else asks for it. Under -Xbatch it waits for it.
  const vm::CompiledCode* request(vm::Body& body, OpIndex osr_entry) {
    {
      const Locked locked(lock_);
      Entry& entry = entries_[{&body, osr_entry}];
      if (entry.has_code()) return entry.code;
      if (entry.has_failed || vm::is_code_cache_full()) return nullptr;
      // A loop that is met only once is one of many short ones, and each entry would be a copy of most of the method.
      if (osr_entry != 0 && !std::exchange(entry.was_asked_for, true)) return nullptr;
      if (!std::exchange(entry.is_queued, true)) {
        const BuildRequest wanted{&body, osr_entry, options().speculation && body.wrong_guesses < kMostWrongGuesses,
                                  true};
        // A thread is stuck in the interpreter for as long as its loop waits.
        osr_entry != 0 ? queue_.push_front(wanted) : queue_.push_back(wanted);
        queued_.notify_one();
      }
    }
    if (!options().background_compilation) wait_for(body, osr_entry);
    return nullptr;
  }

  void wait_for(vm::Body& body, OpIndex osr_entry) {
    const vm::BlockedScope blocked;
    const Locked locked(lock_);
    while (entries_[{&body, osr_entry}].is_queued) finished_.wait(lock_);
  }

  void wait_for_request() {
    const vm::BlockedScope blocked;
    const Locked locked(lock_);
    while (queue_.empty()) queued_.wait(lock_);
  }

  /// The queue keeps no class loaded, or a backlog would hold on to all that a program has dropped. From here on a
  /// Handle does.
  BuildRequest take_request() {
    while (true) {
      wait_for_request();
      const Locked locked(lock_);
      if (queue_.empty()) continue;
      const BuildRequest next = queue_.front();
      queue_.pop_front();
      const vm::Class& holder = *next.body->method->holder;
      if (!holder.is_mortal() || vm::Handle(holder.mirror_slot->load_weak(gc::Strength::kPhantom))) return next;
    }
  }

  Mutex lock_{LockRank::kTiering};
  Condition queued_;
  Condition finished_;
  std::deque<BuildRequest> queue_ GW_GUARDED_BY(lock_);
  std::map<std::pair<const vm::Body*, OpIndex>, Entry> entries_
      GW_GUARDED_BY(lock_);  // With `CompiledCode::osr_entry`.
};

}  // namespace

void start() {
  vm::tiering = new Compiler;
  vm::start_internal_thread("Compiler", [] { static_cast<Compiler*>(vm::tiering)->serve(); });
}

}  // namespace godwit::jit

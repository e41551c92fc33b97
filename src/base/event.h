// Publication points. `vm` and `gc` publish, the recorder and agents subscribe, and neither side names the other.
//
// An event is a plain struct whose comment says in which thread and state it is delivered. An event that nobody wants
// costs a load and a branch, and its payload is not built.
#pragma once

#include <array>
#include <atomic>
#include <type_traits>

#include "base/clock.h"
#include "base/fatal.h"
#include "base/non_reentrant.h"

namespace godwit {

template <typename Event>
class Channel {
 public:
  using Listener = void (*)(const Event&);

  static bool wanted() { return count_.load(std::memory_order_relaxed) != 0; }

  static void subscribe(Listener listener) {
    GW_CHECK(replace(nullptr, listener));
    ++count_;
  }

  /// A delivery that has already begun may still reach the listener.
  static void unsubscribe(Listener listener) {
    if (replace(listener, nullptr)) --count_;
  }

  static void deliver(const Event& event) {
    for (const auto& place : listeners_) {
      if (const Listener listener = place.load(std::memory_order_acquire)) listener(event);
    }
  }

 private:
  static constexpr int kMaxListeners = 8;

  static bool replace(Listener old_listener, Listener new_listener) {
    for (auto& place : listeners_) {
      Listener expected = old_listener;
      if (place.compare_exchange_strong(expected, new_listener)) return true;
    }
    return false;
  }

  static inline std::array<std::atomic<Listener>, kMaxListeners> listeners_{};
  static inline std::atomic<int> count_{0};
};

template <typename MakeEvent>
void publish(MakeEvent make) {
  using Event = std::invoke_result_t<MakeEvent>;
  if (Channel<Event>::wanted()) [[unlikely]] {
    Channel<Event>::deliver(make());
  }
}

/// For a site that a listener must not enter again.
template <typename MakeEvent>
void publish_non_reentrant(MakeEvent make) {
  using Event = std::invoke_result_t<MakeEvent>;
  if (Channel<Event>::wanted()) [[unlikely]] {
    const NonReentrantScope scope;
    Channel<Event>::deliver(make());
  }
}

/// The start of something whose end is an event. The clock is read only if that event is wanted, and else this is 0.
template <typename Event>
Nanos start_of() {
  return Channel<Event>::wanted() ? monotonic_now() : 0;
}

}  // namespace godwit

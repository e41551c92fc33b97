// C++ functions that run in place of a method of the class library.
//
// A routine reaches no safepoint and throws nothing, so calling one needs no frame state and keeps some registers. One
// that returns a std::optional may decline, and the method itself is then called. That is how it deals with wrong
// arguments, and with work so long that it would delay a safepoint.
#pragma once

#include <optional>
#include <utility>

#include "vm/classes/member.h"
#include "vm/frames/anchor.h"
#include "vm/objects/value.h"

namespace godwit::vm {

enum class Effect : std::uint8_t { kNone, kWritesArrays };

struct Routine {
  /// No int has these bits.
  static constexpr Word kDeclined = ~Word{0};
  /// A routine that can decline does so rather than work on more than this.
  static constexpr std::size_t kMostBytes = 512 * kKiB;

  Word (*function)(Word, Word, Word, Word, Word, Word);
  bool may_decline;
  Effect effect;
};

/// The result of a routine that stands for a void method.
using Done = std::optional<bool>;

template <auto kFunction, typename Signature = decltype(kFunction)>
struct RoutineAdapter;

template <auto kFunction, typename Result, typename... Args>
struct RoutineAdapter<kFunction, Result (*)(Args...)> {
  static constexpr bool kMayDecline = requires(Result result) { result.has_value(); };

  static Word run(Word first, Word second, Word third, Word fourth, Word fifth, Word sixth) {
    const Result result = unpack({first, second, third, fourth, fifth, sixth}, std::index_sequence_for<Args...>{});
    if constexpr (kMayDecline) {
      return result ? to_word(*result) : Routine::kDeclined;
    } else {
      return to_word(result);
    }
  }

  template <std::size_t... kIndex>
  static Result unpack([[maybe_unused]] const std::array<Word, kRegisterArguments>& arguments,
                       std::index_sequence<kIndex...> /*indexes*/) {
    return kFunction(from_word<Args>(std::get<kIndex>(arguments))...);
  }
};

template <auto kFunction, Effect kEffect = Effect::kNone>
inline constexpr Routine kRoutine{&RoutineAdapter<kFunction>::run, RoutineAdapter<kFunction>::kMayDecline, kEffect};

/// Before any Java code runs. The names are literals, and an empty descriptor matches every overload.
void register_routine(std::string_view class_name, std::string_view name, std::string_view descriptor,
                      const Routine& routine);

/// Null if the method has none.
const Routine* find_routine(const Method& method);

}  // namespace godwit::vm

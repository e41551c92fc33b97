// The events that the class library's own code commits: file and socket I/O, exceptions and sleeps.
//
// java.base has a stub class for each, whose methods do nothing. Here those methods are builtins, so the events are
// recorded without any of jdk.jfr being loaded.
#pragma once

#include "jfr/events/record.h"
#include "vm/objects/known.h"

namespace godwit::jfr {

/// Before any Java code runs.
void register_library_events();

void commit_exception_count();

/// Makes every thread ask the throttle again for its next exception. The writer calls it whenever it wakes.
void begin_throttle_round();

inline constinit vm::KnownField<vm::Object*> string_value{"java/lang/String", "value"};
inline constinit vm::KnownField<bool> string_is_utf16{"java/lang/String", "coder"};

/// Of a java.lang.String, or of null. It points into the heap, and so is valid until the next safepoint.
[[gnu::always_inline]] inline Text text_of(vm::Object* string) {
  if (string == nullptr) return {};
  const std::span<char> bytes = static_cast<vm::Array*>(string_value.get(string))->elements<char>();
  return {string_is_utf16.get(string) ? Text::Form::kUtf16 : Text::Form::kLatin1, {bytes.data(), bytes.size()}};
}

}  // namespace godwit::jfr

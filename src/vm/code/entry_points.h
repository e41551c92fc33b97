// Addresses in generated code that the layers below the generators need. They are set once, before any class is made.
#pragma once

#include "base/bits.h"

namespace godwit::vm {

struct EntryPoints {
  // What `Method::entry` can be, besides compiled code.
  Address first_call;
  Address interpreter;
  /// Tries the body's routine, and goes on into the interpreter if that declines.
  Address routine;
  Address native;

  /// `Word (Thread*, Method*)`: runs a method on the thread's argument buffer.
  Address call_java;
  /// Entered as a method with the arguments (image, exception, words, result, target). Pushes the image and jumps to
  /// the target, with the result register set and the exception as a second argument. This and the next two come late.
  Address call_frames;
  // Targets for such an image. It starts with a return address, or with the SavedRegisters below that.
  Address return_to_frames;
  Address restore_and_return_to_frames;

  // Return addresses, which tell the stack walker what kind of frame comes next.
  Address call_java_return;
  Address native_return;
  Address interpreter_return;
  Address interpreter_begin;
  Address interpreter_end;
  /// The interpreter's code from here to its end runs with a whole frame, but for each `ret`.
  Address interpreter_framed;

  /// Goes on with the interpreted frame on top of the stack, at its saved operation.
  Address interpreter_resume;
  /// What the no-op after each call in invalid code is patched to call.
  Address deoptimize_on_return;
};

inline EntryPoints generated_entry_points{};

inline const EntryPoints& entry_points() { return generated_entry_points; }

}  // namespace godwit::vm

#include "vm/code/body.h"

#include <algorithm>
#include <memory>

#include "base/options.h"
#include "base/text/format.h"
#include "vm/classes/loader.h"
#include "vm/code/builtins.h"
#include "vm/code/compiled/tiering.h"
#include "vm/code/entry_points.h"
#include "vm/code/intrinsics.h"
#include "vm/code/locking.h"
#include "vm/code/routines.h"
#include "vm/frames/frame.h"
#include "vm/objects/exceptions.h"
#include "vm/probes/probe.h"
#include "vm/translator/translator.h"

namespace godwit::vm {
namespace {

std::uint32_t frame_bytes_for(const RegisterCode& code, std::size_t argument_count) {
  const std::uint32_t least = InterpretedFrame::kUsualBytes + (argument_count > Op::kInlineInputs ? kWordSize : 0);
  return std::max<std::uint32_t>(sizeof(InterpretedFrame) + code.slot_count * kWordSize, least);
}

template <typename T>
std::span<T> allocate(const Class& holder, std::size_t count) {
  return {static_cast<T*>(holder.allocate(count * sizeof(T))), count};
}

/// If another thread has been quicker, its choice stands.
void set_entry(Method& method, Address entry) {
  Address expected = entry_points().first_call;
  method.entry.compare_exchange_strong(expected, entry);
}

Body* make_body(Method& method) {
  if (Body* intrinsic = make_intrinsic_body(method)) return intrinsic;
  if (method.info->code == nullptr) return nullptr;
  try {
    return &translate_with_probes(method);
  } catch (const MalformedCode&) {
    return nullptr;
  }
}

}  // namespace

Body& Body::create(Method& method, const RegisterCode& code) {
  return create_sharing(method, code.copied([&](std::size_t bytes) { return method.holder->allocate(bytes); }));
}

Body& Body::create_sharing(Method& method, const RegisterCode& code) {
  const Class& holder = *method.holder;
  Body& body = *new (holder.allocate(sizeof(Body) + code.site_bytes)) Body{};
  body.method = &method;
  body.code = code;
  if (options().intrinsics && is_unwatched()) body.routine = find_routine(method);
  body.traps = allocate<std::atomic<std::uint8_t>>(holder, code.ops.size());
  body.first_op = body.code.ops.data();
  body.argument_count = method.info->arguments.size();
  body.frame_bytes = frame_bytes_for(code, body.argument_count);
  const bool compiles = tiering != nullptr;
  body.invocations.limit = body.back_edges.limit = compiles ? options().compile_threshold : Counter::kNever;
  return body;
}

const Liveness& Body::liveness() {
  const Liveness* known = known_liveness.load(std::memory_order_acquire);
  if (known != nullptr) return *known;
  auto made = std::make_unique<const Liveness>(code);
  return known_liveness.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
}

bool prepare(Method& method) {
  if (method.entry.load(std::memory_order_acquire) != entry_points().first_call) return true;
  NativeBody native = find_builtin(method);
  if (native == nullptr) {
    Body* body = make_body(method);
    if (body != nullptr && !method.holder->loader->is_boot() && may_lock_unevenly(body->code)) {
      native = check_locking_of(method);
    } else if (body != nullptr) {
      Body* none = nullptr;
      method.body.compare_exchange_strong(none, body);
      set_entry(method, body->routine != nullptr ? entry_points().routine : entry_points().interpreter);
      return true;
    } else if (method.is(Access::kNative)) {
      native = jni_body(method);
    } else {
      return false;
    }
  }
  method.native_body = native;
  set_entry(method, entry_points().native);
  return true;
}

Method& copy_with_bytecode(const Method& method) {
  Method& copy = *new (method.holder->allocate(sizeof(Method))) Method{};
  copy.holder = method.holder;
  copy.info = method.info;
  copy.body = make_body(copy);
  copy.entry = entry_points().interpreter;
  return copy;
}

void throw_uncallable(Method& method) {
  if (method.info->code != nullptr) {
    try {
      translate(file_of(method), *method.info);
    } catch (const MalformedCode& error) {
      throw_new(errors::kVerify, format("Cannot run '{}': {}", method.describe(), error.reason));
    }
  }
  throw_new(errors::kAbstractMethod, format("'{}'", method.describe()));
}

}  // namespace godwit::vm

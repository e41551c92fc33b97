#include "vm/frames/transfer.h"

#include <optional>

#include "vm/classes/resolution.h"
#include "vm/code/entry_points.h"
#include "vm/events.h"
#include "vm/frames/frame_values.h"
#include "vm/hooks.h"
#include "vm/objects/exceptions.h"
#include "vm/probes/probe.h"
#include "vm/threads/thread.h"

namespace godwit::vm {
namespace {

/// If a handler's class cannot be loaded, that error takes the exception's place.
std::optional<OpIndex> find_handler(const Body& body, OpIndex index, Handle& exception) {
  for (const Handler& handler : body.code.handlers) {
    if (!handler.covers(index) || is_dormant_handler(body, handler.target)) continue;
    try {
      if (handler.catch_type == 0) return handler.target;
      const Class& type = resolve_class(*body.method->holder, handler.catch_type);
      if (is_instance(exception.get(), type)) return handler.target;
    } catch (const JavaException&) {
      exception = take_thrown();
    }
  }
  return std::nullopt;
}

/// Lays out the interpreted frames that stand for a compiled one, from `resume` outwards, and returns the innermost.
InterpretedFrame& rebuild(const Frame& frame, Position resume) {
  JavaFrames& frames = Thread::current().frames;
  const CompiledCode& code = frame.code();
  std::vector<Word>& image = frames.transfer_image;
  image.clear();
  const std::uint32_t innermost = code.scopes[resume.scope].depth;
  const std::span<const SlotValue> values = code.values_at(frame.safepoint());
  FrameValues reader(frame);
  auto value = values.begin();  // They are listed from the innermost frame outwards.
  while (value != values.end() && value->depth > innermost) ++value;

  for (Position position = resume;; position = code.scopes[position.scope].call) {
    const Scope& scope = code.scopes[position.scope];
    const std::size_t start = image.size();
    image.resize(start + scope.body->frame_bytes / kWordSize);
    auto& rebuilt = reinterpret_cast<InterpretedFrame&>(image[start]);
    rebuilt = {&scope.body->code.ops[position.op], scope.body};
    for (; value != values.end() && value->depth == scope.depth; ++value) {
      rebuilt.slots()[value->slot] = reader.at(value->location);
    }
    if (position.scope == 0) break;
    image.push_back(entry_points().interpreter_return);
  }
  frames.transfer = {entry_points().interpreter_resume, frame.end(), image.data(), image.size()};
  return reinterpret_cast<InterpretedFrame&>(image.front());
}

std::string_view reason_for(const Safepoint& safepoint, const Op& op) {
  if (safepoint.is_call()) return "invalidated";
  if (safepoint.kind == Safepoint::Kind::kFault) return "failed_check";
  if (op.has(Trait::kCalls)) return "class_check";
  return op.has(Trait::kLinks) ? "unloaded" : "unstable_if";
}

bool resume_at_handler(const Frame& frame, Handle& exception) {
  if (frame.kind() == Frame::Kind::kInterpreted) {
    InterpretedFrame& interpreted = frame.interpreted();
    const RegisterCode& code = interpreted.body->code;
    const std::optional<OpIndex> handler = find_handler(*interpreted.body, code.index_of(interpreted.op), exception);
    if (!handler) return false;
    interpreted.op = &code.ops[*handler];
    Thread::current().frames.transfer = {entry_points().interpreter_resume, frame.sp()};
    return true;
  }
  if (frame.kind() != Frame::Kind::kCompiled) return false;
  const std::vector<Scope>& scopes = frame.code().scopes;
  for (Position position = frame.safepoint().position;; position = scopes[position.scope].call) {
    if (const std::optional<OpIndex> handler = find_handler(*scopes[position.scope].body, position.op, exception)) {
      rebuild(frame, {position.scope, *handler});
      return true;
    }
    if (position.scope == 0) return false;
  }
}

}  // namespace

void unwind(Handle exception) {
  Thread& thread = Thread::current();
  publish([&] { return ExceptionUnwinding{exception}; });
  thread.poll();  // A loop that is closed by an exception has no Loop in it.
  Frame frame = Frame::top(thread);
  while (frame.kind() != Frame::Kind::kEntry && !resume_at_handler(frame, exception)) frame = frame.caller();
  if (frame.kind() == Frame::Kind::kEntry) thread.frames.transfer = {frame.pc(), frame.sp()};
  thread.thrown = exception.get();
}

void deoptimize(Word result) {
  const Frame frame = Frame::top(Thread::current());
  const Safepoint& safepoint = frame.safepoint();
  publish([&] {
    const auto [scope, index] = safepoint.position;
    const Body& body = *frame.code().scopes[scope].body;
    return Deoptimized{frame.code().id, body.method, body.bci_of(index), reason_for(safepoint, body.code.ops[index]),
                       safepoint.kind == Safepoint::Kind::kSpeculation};
  });
  InterpretedFrame& innermost = rebuild(frame, safepoint.position);
  if (safepoint.kind == Safepoint::Kind::kCompletes) {
    if (innermost.op->result_type() != Type::kVoid) innermost.slots()[innermost.op->result] = result;
    ++innermost.op;
  } else if (safepoint.kind == Safepoint::Kind::kSpeculation && frame.code().retire()) {
    std::atomic<std::uint8_t>& traps = innermost.body->traps[safepoint.position.op];
    if (traps < UINT8_MAX) ++traps;
    ++frame.code().body().wrong_guesses;
  }
}

void replace_on_stack(const CompiledCode& code) {
  Thread& thread = Thread::current();
  const Frame frame = Frame::top(thread);
  std::size_t count = 0;
  code.body().liveness().for_each_live(code.osr_entry, Moment::kBefore, [&](Slot slot, ValueKind /*kind*/) {
    thread.arguments[count++] = frame.interpreted().slots()[slot];
  });
  thread.frames.transfer = {code.begin, frame.end()};
}

void pass_call_to(Method& method) {
  JavaFrames& frames = Thread::current().frames;
  frames.transfer = {.target = method.entry, .stack_top = frames.anchor, .result = address_of(&method)};
}

}  // namespace godwit::vm

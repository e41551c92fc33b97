#include "jit/builder/builder.h"

#include "jit/builder/method_reader.h"
#include "vm/classes/loader.h"
#include "vm/classfile/descriptor.h"

namespace godwit::jit {

std::unique_ptr<Graph> build_graph(const BuildRequest& request) {
  constexpr int kMostGuesses = 3;
  Analyses analyses;
  for (int attempt = 1;; ++attempt) {
    auto graph = std::make_unique<Graph>();
    graph->may_poll = request.may_poll;
    Reading reading{request, analyses, GraphWriter(*graph)};
    try {
      MethodReader(reading, *request.body, nullptr).read_as_root();
      return graph;
    } catch (const WrongGuess&) {
      analyses.guesses_loop_stores = attempt < kMostGuesses;
    }
  }
}

ReferenceType declared_type(const vm::Class& context, std::string_view descriptor) {
  if (descriptor.front() == '[') {
    const std::string_view rest = descriptor.substr(1);
    const Type type = vm::type_of(rest.front());
    const vm::Class* element = type == Type::kRef ? declared_type(context, rest).bound : &vm::primitive_class(type);
    return {element != nullptr ? element->existing_array_class() : nullptr};
  }
  if (descriptor.front() != 'L') return {};
  vm::Class* type = context.loader->find_loaded(descriptor.substr(1, descriptor.size() - 2));
  return {type != nullptr && !type->is_interface() ? type : nullptr};
}

MethodReader::MethodReader(Reading& reading, vm::Body& body, MethodReader* caller)
    : reading_(reading),
      writer_(reading.writer),
      knowledge_(writer_.knowledge),
      body_(body),
      flow_(reading.analyses.flows.try_emplace(&body, body.code).first->second),
      caller_(caller),
      scope_(writer_.graph.scopes.size()),
      frame_bytes_(body.frame_bytes),
      first_block_(writer_.block()),
      slots_(body.code.slot_count),
      waiting_(flow_.size()) {
  vm::Scope scope{&body, {}, 0};
  if (caller != nullptr) {
    caller_state_ = caller->state(vm::Moment::kDuring);
    frame_bytes_ += caller->frame_bytes_;
    depth_ = caller->depth_ + (body.method->has(vm::Hint::kForceInline) || body.method->is_hidden() ? 0 : 1);
    scope = {&body, caller_state_->position, writer_.graph.scopes[caller->scope_].depth + 1};
  }
  writer_.graph.scopes.push_back(scope);
}

void MethodReader::read_as_root() {
  std::size_t count = 0;
  const auto add_parameter = [&](vm::Slot slot, Type type) {
    slots_[slot] = writer_.add(Opcode::kParameter, type);
    slots_[slot]->bits = count++;
    return slots_[slot];
  };
  const OpIndex entry = reading_.request.osr_entry;
  const vm::Method& method = *body_.method;
  move_to(entry);
  if (entry != 0) {
    body_.liveness().for_each_live(entry, vm::Moment::kBefore,
                                   [&](vm::Slot slot, ValueKind kind) { add_parameter(slot, widest_type(kind)); });
    if (count > std::tuple_size_v<vm::ArgumentBuffer>) throw Bailout{"too many values are live at its loop"};
  } else {
    if (!method.is(vm::Access::kStatic)) {
      add_parameter(0, Type::kRef)->reference = {method.holder->is_interface() ? nullptr : method.holder, false, true};
    }
    vm::for_each_parameter(method.descriptor(), [&](std::string_view descriptor) {
      add_parameter(count, promoted(vm::type_of(descriptor.front())))->reference =
          declared_type(*method.holder, descriptor);
    });
  }
  go_to(entry);
  read_blocks(0, flow_.size());
}

std::vector<Edge> MethodReader::read_inlined(std::span<Node* const> arguments) {
  std::copy_n(arguments.begin(), body_.argument_count, slots_.begin());
  // Another thread may close a memory session at any safepoint, so its state must be read anew in here.
  if (body_.method->has(vm::Hint::kScoped)) writer_.forget_memory();
  read_operations(0);
  read_blocks(1, flow_.size());
  return std::move(returns_);
}

void MethodReader::move_to(OpIndex index) {
  index_ = index;
  writer_.position = {scope_, index};
}

std::vector<Node*> MethodReader::inputs() const {
  std::vector<Node*> nodes;
  nodes.reserve(vm::Op::kInlineInputs + 1);
  body_.code.for_each_input(index_, [&](vm::Slot slot, Type /*type*/) { nodes.push_back(slots_[slot]); });
  if (op().form == vm::Form::kImmediate) {
    const Type type = vm::operand_type(about(op().code).inputs[1], op().type);
    const std::int32_t value = op().second_input();
    nodes.push_back(writer_.constant(type, type == Type::kInt ? vm::to_word(value) : vm::to_word(std::int64_t{value})));
  }
  return nodes;
}

const FrameState* MethodReader::state(vm::Moment moment) {
  std::vector<FrameState::Entry>& entries = reading_.entries;
  entries.clear();
  body_.liveness().for_each_live(index_, moment, [&](vm::Slot slot, ValueKind /*kind*/) {
    if (slots_[slot] == nullptr) throw Bailout{"it reads a variable that it has not written"};
    entries.push_back({slot, slots_[slot]});
  });
  Arena& arena = writer_.graph.arena;
  return arena.make<FrameState>(vm::Position{scope_, index_}, caller_state_, arena.copy(entries));
}

Node* MethodReader::with_safepoint(Node* node) {
  node->state = state(vm::Moment::kDuring);
  writer_.note_safepoint();
  return node;
}

bool MethodReader::may_speculate() const {
  constexpr int kMostTraps = 2;
  return reading_.request.speculates && body_.traps[index_].load(std::memory_order_relaxed) < kMostTraps;
}

}  // namespace godwit::jit

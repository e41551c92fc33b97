// Calls: finding their targets, and inlining them.

#include <algorithm>

#include "base/options.h"
#include "jit/builder/inlining.h"
#include "jit/builder/method_reader.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/classfile/descriptor.h"
#include "vm/counters/invocations.h"

namespace godwit::jit {

using vm::Dispatch;
using vm::Method;

void MethodReader::read_call(Node* link) {
  const Opcode code = op().code;
  std::vector<Node*> arguments = inputs();
  if (link == nullptr) {
    link = arguments.back();
    arguments.pop_back();
  }
  if (code != Opcode::kInvokeStatic && code != Opcode::kInvokeExact) check_null(arguments.front());
  const bool selects =
      code == Opcode::kInvokeVirtual || code == Opcode::kInvokeInterface || code == Opcode::kInvokeSelected;

  std::vector<Edge> results;
  if (!link->is_const()) {
    add_call(selects ? Opcode::kInvokeSelected : Opcode::kInvokeExact, link, arguments, results);
    return finish_call(std::move(results));
  }
  Method& resolved = *pointer_to<Method>(link->bits);
  if (fold_library_call(resolved, arguments)) return add_count(counter_of(resolved, vm::Counted::kCalls));
  if (Method* exact = selects ? devirtualize(resolved, arguments.front()) : &resolved) {
    call_exact(*exact, arguments, results);
  } else {
    call_by_profile(resolved, arguments, results);
  }
  finish_call(std::move(results));
}

/// The few methods whose meaning depends on what the compiler knows.
bool MethodReader::fold_library_call(const Method& method, std::span<Node* const> arguments) {
  if (!method.has(vm::Hint::kIntrinsicCandidate) || !options().intrinsics) return false;
  const auto is = [&](std::string_view holder, std::string_view name) {
    return method.name() == name && method.holder->name == holder;
  };
  const auto known_class = [&]() -> vm::Class* {
    return arguments[0]->object == Node::kNoObject ? nullptr
                                                   : &vm::Class::from_mirror(writer_.graph.object_of(arguments[0]));
  };
  Node* result = nullptr;
  if (is("java/lang/invoke/MethodHandleImpl", "isCompileConstant")) {
    result = writer_.constant(Type::kInt, arguments[0]->is_known() ? 1 : 0);
  } else if (is("java/lang/invoke/MethodHandleImpl", "profileBoolean")) {
    result = arguments[0];
  } else if (is("java/lang/Class", "isInstance") && known_class() != nullptr) {
    result = instance_test(arguments[1], writer_.address(known_class()));
  } else if (is("jdk/internal/reflect/Reflection", "getCallerClass") && caller_ != nullptr) {
    // Only the boot loader's classes and lambda forms pass calls on for others.
    const vm::Class& asked_for = *caller_->body_.method->holder;
    const bool may_relay = asked_for.loader->is_boot() || asked_for.is_hidden;
    if (body_.method->has(vm::Hint::kCallerSensitive) && !may_relay)
      result = writer_.object(asked_for.mirror(), asked_for.mirror_slot);
  } else if (is("java/lang/reflect/Array", "newArray") && known_class() != nullptr) {
    const vm::Class* array = known_class()->existing_array_class();
    if (array != nullptr) result = allocate_array(arguments[1], writer_.address(array), array->component->type);
  }
  if (result != nullptr) set_result(result);
  return result != nullptr;
}

/// The one method that the call can reach, from the receiver's type and the classes loaded so far.
Method* MethodReader::devirtualize(Method& resolved, const Node* receiver) {
  if (resolved.dispatch == Dispatch::kDirect) return &resolved;
  const ReferenceType type = knowledge_.type_of(receiver);
  const bool is_narrower =
      type.bound != nullptr && !type.bound->is_interface() && type.bound->is_subtype_of(*resolved.holder);
  Method* target = is_narrower ? vm::select_method_or_null(*type.bound, resolved) : &resolved;
  if (target == nullptr || (is_narrower && type.is_exact) || target->dispatch == Dispatch::kDirect) return target;
  if (!options().class_hierarchy_analysis) return nullptr;
  if (target->dispatch == Dispatch::kInterface || target->is(vm::Access::kAbstract) || target->overridden)
    return nullptr;
  std::vector<Method*>& assumed = writer_.graph.assumed_final;
  if (!std::ranges::contains(assumed, target)) assumed.push_back(target);
  return target;
}

/// Tests for the one or two receiver classes that the interpreter saw.
void MethodReader::call_by_profile(Method& resolved, std::span<Node* const> arguments, std::vector<Edge>& results) {
  Node* receiver = arguments.front();
  std::vector<std::pair<Node*, Method*>> seen;
  if (options().receiver_profiles && op().has(vm::Trait::kLinks) && !site().has_more_receivers) {
    for (const std::uint32_t address : std::array(site().receivers)) {
      vm::Class* profiled = writer_.graph.profiled_class(address);
      if (profiled == nullptr || !profiled->is_subtype_of(*resolved.holder)) continue;
      Method* target = vm::select_method_or_null(*profiled, resolved);
      Node* type = writer_.constant(Type::kLong, address);
      if (target != nullptr && knowledge_.decide(Opcode::kIfClass, Type::kVoid, receiver, type) != false) {
        seen.emplace_back(type, target);
      }
    }
  }
  for (const auto& [type, target] : seen) {
    if (type == seen.back().first && may_speculate()) {
      add_guard(Opcode::kIfClass, Type::kVoid, receiver, type, false);
      return call_exact(*target, arguments, results);
    }
    writer_.add(Opcode::kIfClass, Type::kVoid, {receiver, type});
    std::vector<Edge> ways = writer_.end_block(2);
    ways[1].is_cold |= type == seen.back().first;
    writer_.join(std::span(ways).first(1));
    call_exact(*target, arguments, results);
    writer_.join(std::span(ways).last(1));
  }
  add_call(Opcode::kInvokeSelected, writer_.address(&resolved), arguments, results);
}

bool MethodReader::should_inline(Method& callee) const {
  CallContext context{.nodes_so_far = writer_.graph.node_count,
                      .frame_bytes = frame_bytes_,
                      .depth = depth_,
                      .is_cold = writer_.block()->is_cold,
                      .is_in_loop = reading_.open_loops > 0};
  for (const MethodReader* each = this; each != nullptr; each = each->caller_) {
    ++context.frames;
    if (each->body_.method == &callee) ++context.recursions;
  }
  return is_worth_inlining(callee, context);
}

void MethodReader::call_exact(Method& method, std::span<Node* const> arguments, std::vector<Edge>& results) {
  const vm::Routine* routine = options().intrinsics ? vm::find_routine(method) : nullptr;
  if (routine != nullptr && (!routine->may_decline || may_speculate()))
    return call_routine(method, *routine, arguments, results);
  if (!should_inline(method)) return add_call(Opcode::kInvokeExact, writer_.address(&method), arguments, results);
  std::vector<Edge> returns = MethodReader(reading_, *method.body, this).read_inlined(arguments);
  std::ranges::move(returns, std::back_inserter(results));
  move_to(index_);
}

void MethodReader::call_routine(const Method& method, const vm::Routine& routine, std::span<Node* const> arguments,
                                std::vector<Edge>& results) {
  std::vector<Node*> in(arguments.begin(), arguments.end());
  in.push_back(writer_.constant(Type::kLong, address_of(routine.function)));
  Node* result = writer_.add(Opcode::kRoutine, routine.may_decline ? Type::kLong : op().type, in);
  if (routine.may_decline) {
    add_guard(Opcode::kIfEq, Type::kLong, result, writer_.constant(Type::kLong, vm::Routine::kDeclined), true);
  }
  add_count(counter_of(method, vm::Counted::kCalls));
  if (routine.effect == vm::Effect::kWritesArrays) {
    for (int type = 0; type < vm::kTypeCount; ++type) writer_.note_store(memory_group_of(static_cast<Type>(type)));
  }
  results.push_back(writer_.end_with_goto({result}));
}

void MethodReader::add_call(Opcode code, Node* target, std::span<Node* const> arguments, std::vector<Edge>& results) {
  std::vector<Node*> in(arguments.begin(), arguments.end());
  in.push_back(target);
  Node* call = with_safepoint(writer_.add(code, op().type, in));
  if (target->is_const() && op().type == Type::kRef) {
    const Method& method = *pointer_to<Method>(target->bits);
    call->reference =
        declared_type(*method.holder, vm::for_each_parameter(method.descriptor(), [](std::string_view) {}));
  }
  writer_.forget_memory();
  results.push_back(writer_.end_with_goto({call}));
}

void MethodReader::finish_call(std::vector<Edge> results) {
  if (results.empty()) return;
  const bool has_result = op().type != Type::kVoid;
  if (flow_.block_of(index_ + 1) == flow_.block_of(index_)) {
    writer_.join(results);
    if (has_result) set_result(writer_.merged(results, 0, vm::kind_of(op().type)));
    return;
  }
  for (Edge& edge : results) {
    if (has_result) set_result(edge.values.front());
    edge.values = slots_;
    jump(std::move(edge), index_ + 1);
  }
}

}  // namespace godwit::jit

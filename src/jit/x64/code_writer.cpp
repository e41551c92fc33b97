// The compiler's view for templates: operands are registers, spill slots and constants, and a failed check is an exit.

#include "jit/code_writer.h"

#include <cstring>

#include "base/options.h"
#include "base/text/format.h"
#include "codegen/x64/emitter.h"
#include "codegen/x64/stubs.h"
#include "jit/builder/inlining.h"
#include "jit/x64/listing.h"
#include "jit/x64/table_writer.h"
#include "vm/code/entry_points.h"
#include "vm/frames/x64/machine.h"

namespace godwit::jit {
namespace {

namespace x86 = codegen::x86;
using codegen::Assembler;
using codegen::Gp;
using codegen::Imm;
using codegen::Label;
using codegen::Mem;
using codegen::Operand;
using codegen::Xmm;
using Kind = vm::Safepoint::Kind;

class NodeEmitter final : public codegen::Emitter {
 public:
  NodeEmitter(Assembler& assembler, Graph& graph, vm::CompiledCode& compiled)
      : Emitter(assembler),
        graph_(graph),
        compiled_(compiled),
        allocator_(as, graph),
        tables_(as, graph, allocator_, compiled) {
    for (std::size_t i = 0; i < graph.blocks.size(); ++i) block_labels_.push_back(as.newLabel());
  }

  void write_method() {
    adjust_stack(x86::Inst::kIdSub);
    for (std::size_t place = 0; place < graph_.layout.size(); ++place) {
      next_block_ = place + 1 < graph_.layout.size() ? graph_.layout[place + 1] : nullptr;
      write_block(*graph_.layout[place]);
    }
    for (const auto& [bits, label] : floating_constants_) {
      as.align(asmjit::AlignMode::kData, kWordSize);
      as.bind(label);
      as.embedUInt64(bits);
    }
    install();
  }

  // Operands.

  Gp gp(int input) override { return operand_of(allocator_.in_register(node_->inputs[input])).as<Gp>(); }

  Xmm xmm(int input) override { return operand_of(allocator_.in_register(node_->inputs[input])).as<Xmm>(); }

  Operand any(int input, Type input_type) override {
    const Node* value = node_->inputs[input];
    const std::uint32_t bytes = 1U << size_shift_of(input_type);
    if (value->is_const()) {
      if (is_floating(input_type)) return x86::ptr(floating_constant(value->bits), 0, bytes);
      if (input_type == Type::kInt) return Imm(static_cast<std::int32_t>(value->bits));
      return Imm(value->bits).isInt32() ? Operand(Imm(value->bits)) : gp(input);
    }
    const Operand place = allocator_.hold(value);
    if (place.isMem()) return codegen::with_size(place.as<Mem>(), bytes);
    return is_floating(input_type) ? place : codegen::sized(place.as<Gp>(), input_type);
  }

  std::optional<Word> constant(int input) override {
    const Node* value = node_->inputs[input];
    return value->is_const() ? std::optional(value->bits) : std::nullopt;
  }

  Operand immediate() override { return Imm(node_->bits); }
  Gp result() override { return operand_of(allocator_.result(false)).as<Gp>(); }
  Gp result_from(int input) override { return operand_of(allocator_.result_from(node_->inputs[input])).as<Gp>(); }
  Xmm xmm_result() override { return operand_of(allocator_.result(true)).as<Xmm>(); }

  // Checks and sites.

  bool needs(Check check) override { return node_->needs(check); }
  Label fault(Check /*check*/) override { return exit(Kind::kFault); }

  Operand link() override {
    if (node_->object != Node::kNoObject) return Imm(address_of(graph_.root_of(node_)));
    const Operand value = allocator_.operand(node_->inputs.back());
    if (value.isImm()) return value;
    as.move(x86::rcx, value);
    return x86::rcx;
  }

  Mem site(std::size_t offset) override {
    as.load_constant(x86::rdx, node_->bits);
    return codegen::word_at(x86::rdx, offset);
  }

  bool profiles() override { return false; }
  void count(std::size_t /*counter*/, codegen::VmFunction /*on_limit*/) override {}

  // Control.

  void branch(codegen::CondCode condition) override {
    if (node_->state != nullptr) {
      as.j(node_->exits_if ? condition : x86::negateCond(condition), exit(Kind::kSpeculation));
      return;
    }
    const std::vector<Block::Successor>& ways = node_->block->successors;
    const bool inverts = ways[0].block == next_block_ || (ways[1].block != next_block_ && ways[1].block->is_cold);
    as.j(inverts ? x86::negateCond(condition) : condition, label_towards(ways[inverts ? 1 : 0]));
    go_to(ways[inverts ? 0 : 1]);
  }

  void jump_to_case() override {
    const Label table = as.newLabel();
    as.lea(x86::rcx, x86::ptr(table, sizeof(std::int32_t)));
    as.lea(x86::rcx, x86::ptr(x86::rcx, x86::rax, 2));
    as.movsxd(x86::rax, x86::dword_ptr(x86::rcx, -static_cast<int>(sizeof(std::int32_t))));
    as.add(x86::rax, x86::rcx);
    as.jmp(x86::rax);
    std::vector<Label> cases;
    cases.reserve(node_->block->successors.size());
    for (const Block::Successor& way : node_->block->successors) cases.push_back(label_towards(way));
    const Assembler::Cold cold(as, table);
    for (const Label& each : cases) as.embed_distance(each);
  }

  void leave() override {
    adjust_stack(x86::Inst::kIdAdd);
    as.ret();
  }

  void pass_arguments() override {
    allocator_.spill_for_call();
    ParallelMoves moves;
    for (std::size_t i = 0; i + 1 < node_->inputs.size(); ++i) {
      const Operand target = i < codegen::kArgumentRegisters.size() ? Operand(codegen::kArgumentRegisters[i])
                                                                    : codegen::buffered_argument(i);
      moves.add(target, allocator_.operand(node_->inputs[i]));
    }
    moves.write(as);
    allocator_.forget_registers();
  }

  void call(const Operand& target) override {
    as.emit(x86::Inst::kIdCall, target);
    finish_call(Kind::kCompletes);
    take_returned_value();
  }

  void call_vm(codegen::VmFunction function) override {
    call_vm(function, code == Opcode::kLink ? Kind::kPrepares : Kind::kCompletes);
  }

 private:
  void write_block(const Block& block) {
    graph_.poll();
    if (block.loop_end != 0 && !block.is_cold) as.align(asmjit::AlignMode::kCode, 16);
    as.bind(block_labels_[block.id]);
    allocator_.start_block(block);
    for (Node* node : block.nodes) {
      node_ = node;
      code = node->code;
      type = node->type;
      exit_.reset();
      tables_.set_position(node->position);
      if (as.logger() != nullptr) describe_node();
      allocator_.start_node(*node);
      if (options().deoptimize_a_lot) offer_exit();
      write_node();
      allocator_.finish_node();
    }
  }

  void write_node() {
    const std::span<Node*> inputs = node_->inputs;
    switch (code) {
      case Opcode::kParameter: return allocator_.define_parameter();
      case Opcode::kGoto: return go_to(node_->block->successors.front());
      case Opcode::kDeoptimize: return call_deoptimize(Kind::kSpeculation);
      case Opcode::kRoutine:
        pass_arguments();
        as.load_constant(x86::rax, inputs.back()->bits);
        as.call_code(codegen::stubs().call_routine);
        return take_returned_value();
      case Opcode::kLink: {
        const std::optional<Gp> only_for = inputs.empty() ? std::nullopt : std::optional(gp(0));
        return load_link(*this, result(), only_for);
      }
      default:
        // The result takes over the first input's register if that is free to go.
        if (node_->has(vm::Trait::kCommutes) && !allocator_.ends_here(inputs[0]) && allocator_.ends_here(inputs[1])) {
          std::swap(inputs[0], inputs[1]);
        }
        emit_operation(*this);
    }
  }

  void take_returned_value() {
    if (allocator_.has_used_result()) move_word(as, operand_of(allocator_.result(false)), x86::rax);
  }

  /// Lets the frame leave before a node that could fail, even if it would not.
  void offer_exit() {
    // A routine that has not declined has done its work, which must not be done again.
    const bool is_guard =
        node_->has(vm::Trait::kJumps) && node_->state != nullptr && node_->inputs.front()->code != Opcode::kRoutine;
    if (is_guard || node_->can_fault()) call_vm(codegen::kVmFunction<codegen::slow::do_nothing>, Kind::kPrepares);
  }

  void call_vm(codegen::VmFunction function, Kind kind) {
    as.load_constant(x86::rax, address_of(function));
    as.call_code(codegen::stubs().call_vm);
    finish_call(kind);
  }

  void describe_node() {
    const vm::Body& body = *graph_.scopes[node_->position.scope].body;
    as.comment(format("; {} in {}@{}", about(code).name, body.method->name(), body.bci_of(node_->position.op)).c_str());
  }

  /// The frame's size is known only at the end.
  void adjust_stack(asmjit::InstId instruction) {
    as.emit(instruction, x86::rsp, Imm(kUnknownFrameBytes));
    frame_size_ends_.push_back(as.here());
  }

  void install() {
    compiled_.frame_bytes = allocator_.frame_bytes();
    if (compiled_.frame_bytes > kLargestFrameBytes) throw Bailout{"its frame is too large"};
    if (!as.install()) throw Bailout{"the code cache is full", true};
    for (const Label& end : frame_size_ends_) {
      std::memcpy(pointer_to<void>(as.address_of(end) - sizeof(std::uint32_t)), &compiled_.frame_bytes,
                  sizeof(std::uint32_t));
    }
    compiled_.begin = as.begin();
    compiled_.size = as.size();
    tables_.finish();
    if (options().deoptimize_a_lot) return;
    for (const vm::Safepoint& safepoint : compiled_.safepoints) {
      if (safepoint.is_call()) vm::set_step(as.begin() + safepoint.offset, compiled_.frame_bytes / kWordSize + 1);
    }
  }

  Label floating_constant(Word bits) {
    const auto [entry, is_new] = floating_constants_.try_emplace(bits);
    if (is_new) entry.value() = as.newLabel();
    return entry->second;
  }

  void finish_call(Kind kind) {
    tables_.add_safepoint(*node_, kind);
    if (options().deoptimize_a_lot) return as.call_code(vm::entry_points().deoptimize_on_return);
    as.embed(vm::kNoOp.data(), vm::kNoOp.size());
  }

  void call_deoptimize(Kind kind) {
    as.call_code(codegen::stubs().deoptimize);
    tables_.add_safepoint(*node_, kind);
    as.int3();  // Keeps the return address inside this code.
  }

  Label exit(Kind kind) {
    if (!exit_.isValid()) {
      exit_ = as.newLabel();
      const Assembler::Cold cold(as, exit_);
      call_deoptimize(kind);
    }
    return exit_;
  }

  void go_to(const Block::Successor& way) {
    allocator_.moves_to(way).write(as);
    if (way.block != next_block_) as.jmp(block_labels_[way.block->id]);
  }

  /// The block itself, or a detour that makes the edge's moves.
  Label label_towards(const Block::Successor& way) {
    ParallelMoves moves = allocator_.moves_to(way);
    if (moves.empty()) return block_labels_[way.block->id];
    Label detour = as.newLabel();
    const Assembler::Cold cold(as, detour);
    moves.write(as);
    as.jmp(block_labels_[way.block->id]);
    return detour;
  }

  Graph& graph_;
  vm::CompiledCode& compiled_;
  Allocator allocator_;
  TableWriter tables_;
  std::vector<Label> block_labels_;
  std::vector<Label> frame_size_ends_;
  HashMap<Word, Label, WordHash> floating_constants_;

  const Block* next_block_ = nullptr;
  Node* node_ = nullptr;
  Label exit_;
};

}  // namespace

void write_code(Graph& graph, vm::CompiledCode& code, std::string* listing) {
  asmjit::StringLogger logger;
  Assembler as;
  if (listing != nullptr) as.setLogger(&logger);
  code.scopes = graph.scopes;
  NodeEmitter(as, graph, code).write_method();
  if (listing != nullptr) listing->append(tidy_listing({logger.data(), logger.dataSize()}, code.frame_bytes));
}

}  // namespace godwit::jit

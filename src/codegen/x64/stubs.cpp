#include "codegen/x64/stubs.h"

#include <stdexcept>

#include "codegen/x64/thaw_stubs.h"
#include "vm/code/body.h"
#include "vm/code/entry_points.h"
#include "vm/code/routines.h"
#include "vm/frames/interruption.h"
#include "vm/probes/probe.h"

namespace godwit::codegen {
namespace {

using x86::rax;
using x86::rbx;
using x86::rcx;
using x86::rdi;
using x86::rdx;
using x86::rsi;
using x86::rsp;

Stubs generated_stubs{};

/// Calls `visit` with each register that a SavedRegisters at the stack pointer holds, and its place there.
template <typename Visit>
void for_each_saved(Visit visit) {
  for (std::uint32_t id = 0; id < 16; ++id) {
    if (id != rsp.id() && id != kThread.id()) {
      visit(x86::Inst::kIdMov, x86::gpq(id), word_at(rsp, offsetof(vm::SavedRegisters, general) + id * kWordSize));
    }
    visit(x86::Inst::kIdVmovsd, x86::xmm(id), word_at(rsp, offsetof(vm::SavedRegisters, vector) + id * kWordSize));
  }
}

/// Its tags are for `note_depths`.
class StubWriter {
 public:
  void write_all() {
    write_transfer();
    as_.set_tag(0);
    define(generated_stubs.call_vm);
    write_call_vm();
    for (int leaf = 0; leaf < kLeafCount; ++leaf) {
      define(generated_stubs.leaves[leaf]);
      write_leaf(function_of(static_cast<Leaf>(leaf)));
    }
    write_call_routine();
    write_routine_entry();
    write_forwarder(generated_stubs.deoptimize, kVmFunction<slow::deoptimize>);
    write_forwarder(points_.deoptimize_on_return, kVmFunction<slow::deoptimize_on_return>);
    write_stand_in(points_.first_call, kVmFunction<slow::first_call>);
    write_stand_in(generated_stubs.select_and_call, kVmFunction<slow::select_and_call>);
    write_stand_in(generated_stubs.throw_stack_overflow, kVmFunction<slow::throw_stack_overflow>);
    write_stand_in(generated_stubs.new_multi_array, kVmFunction<slow::new_multi_array>);
    write_probe();
    write_native_entry();
    as_.set_tag(vm::kUnknownDepth);
    write_call_java();

    if (!as_.install()) throw std::runtime_error("The code cache is too small for the VM's own code");
    for (const auto& [address, label] : definitions_) *address = as_.address_of(label);
    note_depths(as_);
  }

 private:
  void define(Address& address) { definitions_.emplace_back(&address, as_.here()); }

  void store_argument_registers() {
    for (std::size_t i = 0; i < kArgumentRegisters.size(); ++i) as_.mov(buffered_argument(i), kArgumentRegisters[i]);
  }

  void save_registers() {
    as_.sub(rsp, sizeof(vm::SavedRegisters));
    as_.set_tag(sizeof(vm::SavedRegisters) / kWordSize);
    for_each_saved([&](asmjit::InstId move, const Operand& reg, const Mem& place) { as_.emit(move, place, reg); });
    as_.lea(rcx, word_at(rsp, sizeof(vm::SavedRegisters)));
    as_.mov(GW_THREAD(frames.anchor), rcx);
  }

  void restore_registers_and_return() {
    restore_registers(as_);
    as_.set_tag(0);
    as_.ret();
  }

  /// Java frames keep no alignment, so each call of C++ makes its own. The anchor is set.
  template <typename Function>
  void call_cpp(Function* function) {
    as_.mov(rbx, rsp);
    as_.and_(rsp, -16);
    as_.load_constant(rax, godwit::address_of(function));
    as_.call(rax);
    as_.mov(rsp, rbx);
    as_.mov(GW_THREAD(frames.anchor), 0);
  }

  /// Calls `function(thread, rax)`, and carries out the Transfer if it asks for one.
  template <typename Function>
  void call_guarded(Function* function) {
    as_.mov(rdi, kThread);
    as_.mov(rsi, rax);
    call_cpp(function);
    as_.cmp(GW_THREAD(frames.transfer.target), 0);
    as_.jne(transfer_);
  }

  void write_transfer() {
    const Label copied = as_.newLabel();
    as_.bind(transfer_);
    as_.mov(rsp, GW_THREAD(frames.transfer.stack_top));
    as_.mov(rsi, GW_THREAD(frames.transfer.image));
    as_.mov(rcx, GW_THREAD(frames.transfer.image_words));
    const Label copy_word = as_.here();
    as_.sub(rcx, 1);
    as_.jb(copied);
    as_.push(x86::qword_ptr(rsi, rcx, 3));
    as_.jmp(copy_word);
    as_.bind(copied);
    load_argument_registers(as_);
    as_.mov(rax, GW_THREAD(frames.transfer.result));
    as_.mov(rdx, GW_THREAD(frames.transfer.target));
    as_.mov(GW_THREAD(frames.transfer.target), 0);
    as_.jmp(rdx);
  }

  void write_call_vm() {
    as_.bind(call_vm_);
    save_registers();
    call_guarded(&run_vm_function);
    as_.mov(word_at(rsp, offsetof(vm::SavedRegisters, general) + rax.id() * kWordSize), rax);
    restore_registers_and_return();
  }

  void write_leaf(VmFunction function) {
    save_registers();
    as_.lea(rdi, vm_argument(0));
    call_cpp(function);
    as_.mov(vm_argument(0), rax);
    restore_registers_and_return();
  }

  void write_call_routine() {
    as_.align(asmjit::AlignMode::kCode, 32);
    define(generated_stubs.call_routine);
    call_routine();
    as_.ret();
  }

  void call_routine() {
    constexpr std::array kCArguments{rdi, rsi, rdx, rcx, x86::r8, x86::r9};
    as_.mov(GW_THREAD(frames.anchor), rsp);
    for (std::size_t i = 0; i < kCArguments.size(); ++i) as_.move(kCArguments[i], kArgumentRegisters[i]);
    as_.and_(rsp, -16);
    as_.call(rax);
    as_.mov(rsp, GW_THREAD(frames.anchor));
    as_.mov(GW_THREAD(frames.anchor), 0);
  }

  void write_routine_entry() {
    const Label declined = as_.newLabel();
    as_.align(asmjit::AlignMode::kCode, 32);
    define(points_.routine);
    store_argument_registers();
    as_.mov(rbx, rax);
    as_.mov(rax, word_at(rax, offsetof(vm::Method, body)));
    as_.mov(rax, word_at(rax, offsetof(vm::Body, routine)));
    as_.mov(rax, word_at(rax, offsetof(vm::Routine, function)));
    call_routine();
    as_.cmp(rax, static_cast<std::int64_t>(vm::Routine::kDeclined));
    as_.je(declined);
    as_.ret();
    as_.bind(declined);
    load_argument_registers(as_);
    as_.mov(rax, rbx);
    as_.load_constant(rdx, godwit::address_of(&points_.interpreter));
    as_.jmp(word_at(rdx, 0));
  }

  /// Passes rax to `function`.
  void write_forwarder(Address& address, VmFunction function) {
    define(address);
    forward(function);
  }

  void write_stand_in(Address& address, VmFunction function) {
    define(address);
    store_argument_registers();
    forward(function);
  }

  void forward(VmFunction function) {
    as_.mov(vm_argument(0), rax);
    as_.load_constant(rax, godwit::address_of(function));
    as_.jmp(call_vm_);
  }

  void write_probe() {
    as_.align(asmjit::AlignMode::kCode, 32);
    define(generated_stubs.probe);
    for (std::size_t i = 0; i < vm::Probe::kMostValues; ++i) as_.mov(buffered_argument(i), kArgumentRegisters[i]);
    as_.mov(vm_argument(0), rax);
    as_.load_constant(rax, godwit::address_of(kVmFunction<vm::reach_probe>));
    as_.mov(GW_THREAD(frames.anchor), rsp);
    call_guarded(&run_vm_function);
    as_.ret();
  }

  void write_native_entry() {
    const Label marker = as_.newLabel();
    as_.align(asmjit::AlignMode::kCode, 32);
    define(points_.native);
    store_argument_registers();
    as_.push(rax);
    as_.set_tag(1);
    // No call returns to this address. It only tells the stack walker that a native frame follows.
    as_.lea(rcx, x86::ptr(marker));
    as_.push(rcx);
    as_.set_tag(0);
    as_.mov(GW_THREAD(frames.anchor), rsp);
    call_guarded(&run_native_body);
    as_.bind(marker);
    define(points_.native_return);
    as_.add(rsp, 2 * kWordSize);
    as_.ret();
  }

  void write_call_java() {
    constexpr std::array kKeptForCpp{rbx, x86::rbp, x86::r12, x86::r13, x86::r14, x86::r15};
    define(points_.call_java);
    for (const Gp& reg : kKeptForCpp) as_.push(reg);
    as_.mov(kThread, rdi);
    as_.mov(rax, rsi);
    load_argument_registers(as_);
    as_.call(word_at(rax, offsetof(vm::Method, entry)));
    define(points_.call_java_return);
    for (std::size_t left = kKeptForCpp.size(); left > 0; --left) as_.pop(kKeptForCpp[left - 1]);
    as_.ret();
  }

  Assembler as_;
  vm::EntryPoints& points_ = vm::generated_entry_points;
  Label transfer_ = as_.newLabel();
  Label call_vm_ = as_.newLabel();
  std::vector<std::pair<Address*, Label>> definitions_;
};

}  // namespace

const Stubs& stubs() { return generated_stubs; }

void generate_stubs() {
  StubWriter().write_all();
  generate_thaw_stubs();
}

void note_depths(const Assembler& as) {
  for (const auto& [label, depth] : as.tags()) vm::note_frameless_code(as.address_of(label), depth);
}

void restore_registers(Assembler& as) {
  for_each_saved([&](asmjit::InstId move, const Operand& reg, const Mem& place) { as.emit(move, reg, place); });
  as.add(rsp, sizeof(vm::SavedRegisters));
}

void load_argument_registers(Assembler& as) {
  for (std::size_t i = 0; i < kArgumentRegisters.size(); ++i) as.mov(kArgumentRegisters[i], buffered_argument(i));
}

}  // namespace godwit::codegen

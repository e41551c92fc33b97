// The interpreter: one handler for each operation, type and form, generated from the shared templates.
//
// A handler decodes its operands from the current Op, and ends by jumping through a table to the next one's handler.
// It stores its result in a slot and also leaves it in a register, from which a variant of the next handler takes it.

#include "interp/interpreter.h"

#include <stdexcept>

#include "base/options.h"
#include "base/reservation.h"
#include "interp/x64/handler_emitter.h"
#include "vm/code/body.h"
#include "vm/code/compiled/code_cache.h"
#include "vm/code/entry_points.h"
#include "vm/frames/interruption.h"

namespace godwit::interp {
namespace {

using codegen::word_at;
using vm::Body;
using vm::Form;
using vm::Op;
using vm::Opcode;
using vm::Trait;
using vm::Type;
using x86::rax;
using x86::rcx;
using x86::rdx;
using x86::rsp;

/// The first 16 bits of an Op.
std::size_t key_of(const Op& op) { return std::bit_cast<std::array<std::uint16_t, 8>>(op)[0]; }

bool has_handler(const Op& op) {
  const vm::opcode_table::Row& row = about(op.code);
  if (!row.comes_in(op.type)) return false;
  switch (op.form) {
    case Form::kImmediate: return row.has(Trait::kImmediate) && !is_floating(op.type) && op.forwarded <= 1;
    case Form::kRange: return row.takes_list() && op.forwarded == 0;
    default: return row.takes_list() || op.forwarded <= row.inputs.size();
  }
}

class InterpreterWriter {
 public:
  void write_all() {
    static_assert(Opcode::kEnter == Opcode{}, "the first handler follows the method entry");
    const Label framed = as_.newLabel();
    write_method_entry(framed);
    for (std::size_t code = 0; code < vm::opcode_table::kRows.size(); ++code) {
      for (const Form form : {Form::kSlots, Form::kImmediate, Form::kRange})
        write_form(static_cast<Opcode>(code), form);
    }
    const Label after_call = as_.here();
    emitter_.finish_call();
    const Label resume = as_.here();
    emitter_.resume();
    if (!as_.install()) throw std::runtime_error("The code cache is too small for the interpreter");

    for (const auto& [key, label] : handlers_) pointer_to<Address>(table_.begin())[key] = as_.address_of(label);
    codegen::note_depths(as_);
    vm::EntryPoints& points = vm::generated_entry_points;
    points.interpreter_begin = as_.begin();
    points.interpreter = as_.address_of(emitter_.method_entry());
    points.interpreter_framed = as_.address_of(framed);
    points.interpreter_return = as_.address_of(after_call);
    points.interpreter_resume = as_.address_of(resume);
    points.interpreter_end = as_.begin() + as_.size();
  }

 private:
  void fill_frame(std::size_t argument_count) {
    as_.mov(kOp, word_at(kBody, offsetof(Body, first_op)));
    as_.mov(saved_op(), kOp);
    as_.mov(saved_body(), kBody);
    for (std::size_t i = 0; i < argument_count; ++i) {
      as_.mov(word_at(rsp, sizeof(vm::InterpretedFrame) + i * kWordSize), codegen::kArgumentRegisters[i]);
    }
  }

  void write_unusual_entry(const Label& framed) {
    const Label overflow = as_.newLabel();
    as_.mov(x86::ecx, frame_bytes());
    as_.mov(rdx, rsp);
    as_.sub(rdx, rcx);
    as_.cmp(rdx, GW_THREAD(stack_limit));
    as_.short_().jb(overflow);
    as_.mov(rsp, rdx);
    as_.set_tag(vm::kUnknownDepth);
    fill_frame(vm::kRegisterArguments);
    as_.mov(x86::ecx, codegen::int_at(kBody, offsetof(Body, argument_count)));
    const Label next_argument = as_.here();
    as_.cmp(x86::ecx, vm::kRegisterArguments);
    as_.jbe(framed);
    as_.dec(x86::ecx);
    as_.mov(rax, buffered_argument(rcx));
    as_.mov(slot_at(rcx), rax);
    as_.jmp(next_argument);
    as_.bind(overflow);
    as_.set_tag(0);
    as_.jump_to_code(codegen::stubs().throw_stack_overflow);
  }

  /// Goes on into Enter's handler, whose poll finds an overflow by a frame of the usual size.
  void write_method_entry(const Label& framed) {
    const Label unusual = as_.here();
    as_.set_tag(0);
    write_unusual_entry(framed);
    as_.align(asmjit::AlignMode::kCode, 64);
    as_.bind(emitter_.method_entry());
    as_.mov(kBody, word_at(rax, offsetof(vm::Method, body)));
    as_.cmp(frame_bytes(), vm::InterpretedFrame::kUsualBytes);
    as_.jne(unusual);
    as_.sub(rsp, vm::InterpretedFrame::kUsualBytes);
    as_.set_tag(vm::InterpretedFrame::kUsualBytes / kWordSize);
    fill_frame(Op::kInlineInputs);
    as_.bind(framed);
    as_.set_tag(vm::kUnknownDepth);
  }

  void write_form(Opcode code, Form form) {
    Op op{.code = code, .type = {}, .form = form, .forwarded = 0, .result = 0, .site = 0, .inputs = {}};
    for (int forwarded = 0; forwarded <= Op::kForwardedInputs; ++forwarded) {
      op.forwarded = forwarded;
      write_each_type(op);
    }
  }

  void write_each_type(Op op) {
    Label handler;
    for (int type = 0; type < vm::kTypeCount; ++type) {
      op.type = static_cast<Type>(type);
      if (!has_handler(op)) continue;
      if (!op.has(Trait::kAnyType) || !handler.isValid()) {
        if (op.code != Opcode::kEnter) as_.align(asmjit::AlignMode::kCode, 32);
        handler = as_.here();
        emitter_.write_handler(op);
      }
      handlers_.emplace_back(key_of(op), handler);
    }
  }

  codegen::Assembler as_;
  /// In low memory, so that a handler reaches it with no register. It lives as long as the process.
  Reservation& table_ = *new Reservation((UINT16_MAX + 1) * sizeof(Address), Reservation::Use::kLowData);
  HandlerEmitter emitter_{as_, table_.begin()};
  std::vector<std::pair<std::size_t, Label>> handlers_;
};

}  // namespace

void generate() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma")) {
    throw std::runtime_error("Godwit needs an x86-64 processor with AVX2, BMI2 and FMA");
  }
  vm::create_code_cache(options().code_cache_size);
  codegen::generate_stubs();
  InterpreterWriter().write_all();
}

}  // namespace godwit::interp

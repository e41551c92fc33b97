#include "codegen/x64/templates.h"

#include "base/fatal.h"
#include "base/text/format.h"
#include "vm/classes/class.h"
#include "vm/code/body.h"

namespace godwit::codegen {
namespace {

bool may_await_class(Opcode code) {
  return code == Opcode::kGetStatic || code == Opcode::kPutStatic || code == Opcode::kInvokeStatic ||
         code == Opcode::kNew || code == Opcode::kLink;
}

/// A static initialiser may run long loops. Falls through unless the current thread is in the one that the site awaits.
void load_early_value(Emitter& emitter, const Gp& target, const Label& done) {
  Assembler& as = emitter.as;
  const Label none = as.newLabel();
  const Mem site = emitter.site(0);
  as.mov(eax, with_size(site.cloneAdjusted(offsetof(vm::Site, awaited_class)), sizeof(std::uint32_t)));
  as.test(eax, eax);
  as.short_().jz(none);
  as.mov(target, site.cloneAdjusted(offsetof(vm::Site, early_value)));
  as.cmp(kThread, word_at(rax, offsetof(vm::Class, initializing_thread)));
  as.je(done);
  as.bind(none);
}

}  // namespace

void emit_operation(Emitter& emitter) {
  if (emit_memory_operation(emitter) || emit_control_operation(emitter) || emit_object_operation(emitter) ||
      emit_floating_operation(emitter) || emit_integer_operation(emitter)) {
    return;
  }
  fatal(format("{} has no template", about(emitter.code).name));
}

void check_null(Emitter& e, const Gp& object) {
  if (!e.needs(Check::kNull)) return;
  e.as.test(object, object);
  e.as.jz(e.fault(Check::kNull));
}

void load_link(Emitter& emitter, const Gp& target, const std::optional<Gp>& only_for) {
  Assembler& as = emitter.as;
  const Label unlinked = as.newLabel();
  as.mov(target, emitter.site(offsetof(vm::Site, value)));
  as.test(target, target);
  as.jz(unlinked);
  const Label done = as.here();

  const Cold cold(as, unlinked);
  if (only_for) {
    as.test(*only_for, *only_for);
    as.jz(done);
  }
  if (may_await_class(emitter.code)) load_early_value(emitter, target, done);
  emitter.call_vm<slow::link>();
  as.mov(target, rax);
  as.jmp(done);
}

}  // namespace godwit::codegen

#include "codegen/x64/templates.h"

#include "base/fatal.h"
#include "base/text.h"
#include "vm/code/body.h"

namespace godwit::codegen {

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
  emitter.call_vm<slow::link>();
  as.mov(target, rax);
  as.jmp(done);
}

}  // namespace godwit::codegen

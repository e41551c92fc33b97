#include "codegen/x64/thaw_stubs.h"

#include "base/fatal.h"
#include "codegen/x64/stubs.h"
#include "vm/code/entry_points.h"

namespace godwit::codegen {
namespace {

void write_thaw(Assembler& as) {
  const auto& [words, exception, count, result, target, unused] = kArgumentRegisters;
  const Label next_word = as.here();
  as.push(x86::qword_ptr(words, count, 3, -static_cast<int>(kWordSize)));
  as.dec(count);
  as.jnz(next_word);
  as.mov(x86::rax, result);
  as.jmp(target);
}

}  // namespace

void generate_thaw_stubs() {
  Assembler as;
  const Label thaw = as.here();
  write_thaw(as);
  const Label restore = as.here();
  restore_registers(as);
  const Label leave = as.here();
  as.ret();
  GW_CHECK(as.install());

  vm::EntryPoints& points = vm::generated_entry_points;
  points.call_frames = as.address_of(thaw);
  points.restore_and_return_to_frames = as.address_of(restore);
  points.return_to_frames = as.address_of(leave);
}

}  // namespace godwit::codegen

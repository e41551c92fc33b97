#include "codegen/x64/assembler.h"

#include <cstring>

#include "base/fatal.h"
#include "base/text/format.h"
#include "vm/code/compiled/code_cache.h"

namespace godwit::codegen {

void CodeBuffer::handleError(asmjit::Error /*error*/, const char* message, asmjit::BaseEmitter* /*origin*/) {
  fatal(format("the assembler refused an instruction: {}", message));
}

Assembler::Assembler() {
  holder.init(asmjit::Environment::host());
  holder.setErrorHandler(this);
  holder.attach(this);
  sections_.push_back(holder.textSection());
  addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
  if constexpr (kDebugBuild) addDiagnosticOptions(asmjit::DiagnosticOptions::kValidateAssembler);
}

void Assembler::switch_to_depth(std::size_t depth) {
  if (depth == sections_.size()) {
    holder.newSection(&sections_.emplace_back(), ".cold", SIZE_MAX, asmjit::SectionFlags::kExecutable);
  }
  depth_ = depth;
  section(sections_[depth]);
}

Assembler::Cold::Cold(Assembler& assembler, const Label& start) : assembler_(assembler) {
  assembler.switch_to_depth(assembler.depth_ + 1);
  assembler.bind(start);
  if (!assembler.tags_.empty()) assembler.tags_.emplace_back(start, assembler.tags_.back().second);
}

Assembler::Cold::~Cold() { assembler_.switch_to_depth(assembler_.depth_ - 1); }

Label Assembler::here() {
  Label label = newLabel();
  bind(label);
  return label;
}

void Assembler::embed_distance(const Label& label, Address address) {
  embedUInt32(0);
  distances_.push_back({here(), label, address});
}

void Assembler::embed_distance(const Label& target) { embed_distance(target, 0); }

void Assembler::call_code(Address target) {
  asmjit::Logger* const listing = logger();
  if (listing != nullptr) {
    listing->log(format("call {:#x}\n", target).c_str());
    setLogger(nullptr);
  }
  embedUInt8(0xE8);
  embed_distance({}, target);
  if (listing != nullptr) setLogger(listing);
}

void Assembler::jump_to_code(Address target) {
  embedUInt8(0xE9);
  embed_distance({}, target);
}

void Assembler::load_constant(const Gp& target, Word value) {
  if (fits<std::uint32_t>(value)) {
    mov(target.r32(), static_cast<std::uint32_t>(value));
  } else {
    mov(target.r64(), static_cast<std::int64_t>(value));
  }
}

void Assembler::move(const Gp& target, const Operand& source) {
  if (source.isImm()) return load_constant(target, source.as<Imm>().valueAs<Word>());
  if (source != target) emit(x86::Inst::kIdMov, target, source);
}

bool Assembler::install() {
  holder.flatten();
  holder.resolveUnresolvedLinks();
  GW_CHECK(!holder.hasUnresolvedLinks() && !holder.hasRelocEntries());
  begin_ = vm::allocate_code(size());
  if (begin_ == 0) return false;
  holder.copyFlattenedData(pointer_to<void>(begin_), size());
  for (const Distance& each : distances_) {
    const Address end = address_of(each.end);
    const auto distance =
        static_cast<std::int32_t>((each.label.isValid() ? address_of(each.label) : each.address) - end);
    std::memcpy(pointer_to<void>(end - sizeof distance), &distance, sizeof distance);
  }
  return true;
}

}  // namespace godwit::codegen

// Any bytes, through the parser, the translator and the analysis of what that made. Boot classes are not verified, so
// the translator must cope alone.
#include "base/arena.h"
#include "vm/classfile/parser.h"
#include "vm/code/liveness.h"
#include "vm/translator/translator.h"

using namespace godwit;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT(*-identifier-naming)
  Arena arena;
  try {
    const vm::ClassFile& file = vm::parse_class_file({data, size}, arena, {.name = "Fuzzed", .read_hints = true});
    for (const vm::MethodInfo& method : file.methods) {
      if (method.code == nullptr) continue;
      vm::CodeWriter writer = vm::translate(file, method);
      const vm::RegisterCode code = writer.finish();
      const vm::Liveness liveness(code);
    }
  } catch (const vm::FormatError&) {
  } catch (const vm::MalformedCode&) {
  }
  return 0;
}

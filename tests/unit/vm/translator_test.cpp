// What the fuzzer has found in code that is not verified.
#include "vm/translator/translator.h"

#include <gtest/gtest.h>

namespace godwit::vm {
namespace {

std::string complaint_about(const std::vector<std::uint8_t>& bytecode) {
  Code code{};
  code.max_stack = 1;
  code.bytecode = bytecode;
  MethodInfo method{};
  method.descriptor = "()V";
  method.code = &code;
  try {
    translate(ClassFile{}, method);
    return "translated";
  } catch (const MalformedCode& error) {
    return std::string(error.reason);
  }
}

TEST(Translator, ChecksAJumpThatHidesInAnotherInstruction) {
  // goto 4; sipush; return. At 4, the operand of the sipush reads as a goto.
  EXPECT_EQ(complaint_about({0xA7, 0, 4, 0x11, 0xA7, 0x40, 0xB1}), "it jumps outside its code");
  EXPECT_EQ(complaint_about({0xA7, 0, 4, 0x11, 0xA7, 0x80, 0xB1}), "it jumps outside its code");
  EXPECT_EQ(complaint_about({0xA7, 0, 6, 0x11, 0xA7, 0x40, 0xB1}), "translated");
}

}  // namespace
}  // namespace godwit::vm

// Any bytes, as a class file. First they go through the parser and the translator alone, as a boot class would. Then a
// running VM verifies them. What passes is run in both tiers, or only compiled if it might loop for ever.
#include <csignal>
#include <cstdlib>
#include <random>

#include "base/allocator.h"
#include "base/arena.h"
#include "classlib/jni/entry.h"
#include "jit/compilation.h"
#include "vm/classfile/bytecode.h"
#include "vm/classfile/parser.h"
#include "vm/code/body.h"
#include "vm/code/liveness.h"
#include "vm/translator/translator.h"

using namespace godwit;

namespace {

// The later rounds take paths that speculation has left out.
constexpr jint kInterpretedRounds = 2;
constexpr jint kCompiledRounds = 4;

JNIEnv* jni = nullptr;
jclass sandbox = nullptr;
jmethodID link_class = nullptr;
jmethodID run_class = nullptr;

bool only_goes_forward(const vm::RegisterCode& code) {
  bool result = true;
  for (vm::OpIndex index = 0; index < code.ops.size(); ++index) {
    const auto check = [&](vm::OpIndex next) { result = result && next > index; };
    code.for_each_successor(index, check);
    code.for_each_handler(index, check);
  }
  return result;
}

/// Returns whether every method is sure to end.
bool translate_all(const vm::ClassFile& file) {
  bool all_end = true;
  for (const vm::MethodInfo& method : file.methods) {
    if (method.code == nullptr) continue;
    try {
      vm::CodeWriter writer = vm::translate(file, method);
      const vm::RegisterCode code = writer.finish();
      const vm::Liveness liveness(code);
      all_end = all_end && only_goes_forward(code);
    } catch (const vm::MalformedCode&) {  // NOLINT(bugprone-empty-catch): a refusal is no fault.
    }
  }
  return all_end;
}

void compile_all(jclass type, bool speculates) {
  classlib::enter_vm([&] {
    for (vm::Method& method : classlib::class_of(type).methods) {
      if (method.info->code == nullptr || !vm::prepare(method) || method.body == nullptr) continue;
      jit::compile({.body = method.body, .osr_entry = 0, .speculates = speculates, .may_poll = false});
    }
  });
}

void give_to_vm(vm::Bytes bytes, bool may_run) {
  jni->PushLocalFrame(2);
  jbyteArray array = jni->NewByteArray(bytes.size());
  jni->SetByteArrayRegion(array, 0, bytes.size(), reinterpret_cast<const jbyte*>(bytes.data()));
  if (auto* type = static_cast<jclass>(jni->CallStaticObjectMethod(sandbox, link_class, array))) {
    if (may_run) jni->CallStaticVoidMethod(sandbox, run_class, type, kInterpretedRounds);
    compile_all(type, may_run && bytes.size() % 2 == 0);
    if (may_run) jni->CallStaticVoidMethod(sandbox, run_class, type, kCompiledRounds);
  }
  if (jni->ExceptionCheck() != JNI_FALSE) {
    jni->ExceptionDescribe();
    std::abort();
  }
  jni->PopLocalFrame(nullptr);
}

/// Changes a few neighbouring bytes of one method's code. Returns false if there is none.
bool mutate_code(std::span<std::uint8_t> bytes, std::minstd_rand& random) {
  constexpr int kOpcodes = static_cast<int>(vm::Bytecode::kJsrW) + 1;
  Arena arena;
  const auto methods = vm::parse_class_file(bytes, arena, {.name = "Fuzzed"}).methods;
  const vm::Code* chosen = methods.empty() ? nullptr : methods[random() % methods.size()].code;
  if (chosen == nullptr) return false;
  const std::span code = bytes.subspan(chosen->bytecode.data() - bytes.data(), chosen->bytecode.size());
  const std::span rest = code.subspan(random() % code.size());
  for (std::uint8_t& byte : rest.first(std::min<std::size_t>(rest.size(), 1 + random() % 3))) {
    switch (random() % 4) {
      case 0: byte = random() % kOpcodes; break;
      case 1: byte += random() % 9 - 4; break;
      case 2: byte = code[random() % code.size()]; break;
      default: byte = 0;
    }
  }
  return true;
}

}  // namespace

// NOLINTBEGIN(*-identifier-naming): libFuzzer's names.

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

/// libFuzzer's own changes mostly fall in the constant pool, and never reach the verifier.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  try {
    if (random() % 2 == 0 && size <= max_size && mutate_code({data, size}, random)) return size;
  } catch (const vm::FormatError&) {  // NOLINT(bugprone-empty-catch): a refusal is no fault.
  }
  return LLVMFuzzerMutate(data, size, max_size);
}

/// The VM's options are in JAVA_TOOL_OPTIONS.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  uses_c_allocator = true;  // The sanitizer's.
  JavaVMInitArgs arguments{JNI_VERSION_21, 0, nullptr, JNI_FALSE};
  JavaVM* java_vm = nullptr;
  GW_CHECK(JNI_CreateJavaVM(&java_vm, reinterpret_cast<void**>(&jni), &arguments) == JNI_OK);
  sandbox = jni->FindClass("Sandbox");
  GW_CHECK(sandbox != nullptr);
  link_class = jni->GetStaticMethodID(sandbox, "link", "([B)Ljava/lang/Class;");
  run_class = jni->GetStaticMethodID(sandbox, "run", "(Ljava/lang/Class;I)V");
  // libFuzzer saves the input only if it gets the signal, and takes over none that has a handler.
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Arena arena;
  try {
    const vm::ClassFile& file = vm::parse_class_file({data, size}, arena, {.name = "Fuzzed", .read_hints = true});
    give_to_vm({data, size}, translate_all(file));
  } catch (const vm::FormatError&) {  // NOLINT(bugprone-empty-catch): a refusal is no fault.
  }
  return 0;
}

// NOLINTEND(*-identifier-naming)

// Any bytes, as a class file. First they go through the parser and the translator alone, as a boot class would. Then a
// running VM verifies them. What passes is run in both tiers, or only compiled if it might loop for ever.
#include <csignal>
#include <cstdlib>

#include "base/allocator.h"
#include "base/arena.h"
#include "classlib/jni/entry.h"
#include "jit/compilation.h"
#include "vm/classfile/parser.h"
#include "vm/code/body.h"
#include "vm/code/liveness.h"
#include "vm/translator/translator.h"

using namespace godwit;

namespace {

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
    } catch (const vm::MalformedCode&) {
    }
  }
  return all_end;
}

void compile_all(jclass type) {
  classlib::enter_vm([&] {
    for (vm::Method& method : classlib::class_of(type).methods) {
      if (method.info->code == nullptr || !vm::prepare(method) || method.body == nullptr) continue;
      jit::compile({.body = method.body, .osr_entry = 0, .speculates = false, .may_poll = false});
    }
  });
}

void give_to_vm(vm::Bytes bytes, bool may_run) {
  jni->PushLocalFrame(2);
  jbyteArray array = jni->NewByteArray(bytes.size());
  jni->SetByteArrayRegion(array, 0, bytes.size(), reinterpret_cast<const jbyte*>(bytes.data()));
  if (auto* type = static_cast<jclass>(jni->CallStaticObjectMethod(sandbox, link_class, array))) {
    may_run ? jni->CallStaticVoidMethod(sandbox, run_class, type) : compile_all(type);
  }
  if (jni->ExceptionCheck() != JNI_FALSE) {
    jni->ExceptionDescribe();
    std::abort();
  }
  jni->PopLocalFrame(nullptr);
}

}  // namespace

/// The VM's options are in JAVA_TOOL_OPTIONS.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {  // NOLINT(*-identifier-naming)
  uses_c_allocator = true;                                                    // The sanitizer's.
  JavaVMInitArgs arguments{JNI_VERSION_21, 0, nullptr, JNI_FALSE};
  JavaVM* java_vm = nullptr;
  GW_CHECK(JNI_CreateJavaVM(&java_vm, reinterpret_cast<void**>(&jni), &arguments) == JNI_OK);
  sandbox = jni->FindClass("Sandbox");
  GW_CHECK(sandbox != nullptr);
  link_class = jni->GetStaticMethodID(sandbox, "link", "([B)Ljava/lang/Class;");
  run_class = jni->GetStaticMethodID(sandbox, "run", "(Ljava/lang/Class;)V");
  // libFuzzer saves the input only if it gets the signal, and takes over none that has a handler.
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT(*-identifier-naming)
  Arena arena;
  try {
    const vm::ClassFile& file = vm::parse_class_file({data, size}, arena, {.name = "Fuzzed", .read_hints = true});
    give_to_vm({data, size}, translate_all(file));
  } catch (const vm::FormatError&) {
  }
  return 0;
}

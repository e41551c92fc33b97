// Starts a VM that records, and runs the benchmarks of paths.cpp in it.
//   godwit-microbench [--benchmark_... option...] [VM option...]
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "base/text/format.h"
#include "classlib/jni/entry.h"
#include "java_frames.h"

namespace godwit::bench {
namespace {

using Work = FunctionRef<void()>;

constexpr int kCallsToCompile = 20'000;

JNIEnv* env = nullptr;
jclass frames = nullptr;

void descend(int depth, const Work* work) {
  env->CallStaticIntMethod(frames, env->GetStaticMethodID(frames, "descend", "(IJ)I"), depth, work);
  GW_CHECK(env->ExceptionCheck() == JNI_FALSE);
}

void prepare_frames() {
  const auto run = +[](JNIEnv* /*env*/, jclass /*frames*/, const Work* work) { classlib::enter_vm(*work); };
  const JNINativeMethod method{const_cast<char*>("run"), const_cast<char*>("(J)V"), reinterpret_cast<void*>(run)};
  frames = env->FindClass("Frames");
  GW_CHECK(frames != nullptr && env->RegisterNatives(frames, &method, 1) == JNI_OK);
  const auto nothing = [] {};
  const Work work(nothing);
  for (int call = 0; call < kCallsToCompile; ++call) descend(2, &work);
}

bool run_in_vm(std::vector<std::string> words) {
  std::vector<JavaVMOption> options;
  options.reserve(words.size());
  for (std::string& word : words) options.push_back({word.data(), nullptr});
  JavaVMInitArgs arguments{JNI_VERSION_21, static_cast<jint>(options.size()), options.data(), JNI_FALSE};
  JavaVM* java_vm = nullptr;
  if (JNI_CreateJavaVM(&java_vm, reinterpret_cast<void**>(&env), &arguments) != JNI_OK) return false;
  prepare_frames();
  const std::size_t count = benchmark::RunSpecifiedBenchmarks();
  return java_vm->DestroyJavaVM() == JNI_OK && count > 0;
}

}  // namespace

void under_java_frames(int depth, Work work) { descend(depth, &work); }

}  // namespace godwit::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const auto recording = std::filesystem::temp_directory_path() / godwit::format("godwit-microbench-{}.jfr", getpid());
  std::vector<std::string> options{"-Djava.home=" GODWIT_BUILD "/jdk", "-Djava.class.path=" GODWIT_BUILD "/bench",
                                   "-Xbatch", "-XX:StartFlightRecording:filename=" + recording.string()};
  options.insert(options.end(), argv + 1, argv + argc);
  bool succeeded = false;
  // Like the JDK's launcher, it keeps the VM off the first thread, whose stack has no fixed size.
  std::thread([&] { succeeded = godwit::bench::run_in_vm(options); }).join();
  std::filesystem::remove(recording);
  return succeeded ? 0 : 1;
}

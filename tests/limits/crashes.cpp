// The native methods of Crash.java.
#include <jni.h>

#include <array>
#include <atomic>
#include <thread>

namespace {

std::atomic<jint> arrivals = 0;
int* volatile nowhere = nullptr;

[[gnu::noinline]] int descend(int depth) {
  std::array<volatile int, 16> locals{depth};
  return depth < 0 ? 0 : descend(depth + 1) + locals[0];
}

}  // namespace

extern "C" JNIEXPORT jint JNICALL Java_Crash_overflow(JNIEnv*, jclass) { return descend(0); }

extern "C" JNIEXPORT void JNICALL Java_Crash_faultTogether(JNIEnv*, jclass, jint threads) {
  for (++arrivals; arrivals < threads;) std::this_thread::yield();
  *nowhere = 1;
}

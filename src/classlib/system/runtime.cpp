// The natives of Runtime, System, Shutdown, the references and their like: the heap, the clocks and the process.
#include <algorithm>

#include "base/options.h"
#include "base/process.h"
#include "classlib/jni/entry.h"
#include "classlib/reflection/objects.h"
#include "classlib/system/registration.h"
#include "vm/classes/loader.h"
#include "vm/events.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"
#include "vm/threads/lifecycle.h"

namespace godwit::classlib {
namespace {

using vm::Handle;
using vm::heap;
using vm::kBuiltin;
using vm::Object;

constinit vm::KnownField<Object*> referent{"java/lang/ref/Reference", "referent"};

std::int32_t available_processors() { return static_cast<std::int32_t>(options().processors); }
std::size_t max_memory() { return heap().max_size(); }
std::size_t total_memory() { return heap().committed(); }

std::size_t free_memory() {
  const std::size_t total = total_memory();
  return total - std::min(total, heap().used());
}

void collect() {
  if (!options().explicit_gc) return;
  const Nanos start = monotonic_now();
  heap().collect();
  publish([&] { return vm::CollectedOnRequest{start, monotonic_now()}; });
}

void before_halt() {
  publish([] { return vm::ExitRequested{"Shutdown requested from Java"}; });
}

void halt(std::int32_t status) {
  const vm::BlockedScope blocked;
  vm::shut_down();
  exit_process(status);
}

std::int64_t current_time_millis() { return wall_clock_now() / kNanosPerMilli; }

/// Nanoseconds since a time in seconds, or -1 if that is too far away.
std::int64_t nano_time_adjustment(std::int64_t seconds) {
  constexpr std::int64_t kFarthest = std::int64_t{1} << 32;
  const Nanos now = wall_clock_now();
  const std::int64_t now_in_seconds = now / kNanosPerSecond;
  if (seconds <= now_in_seconds - kFarthest || seconds >= now_in_seconds + kFarthest) return -1;
  return now - seconds * kNanosPerSecond;
}

Object* intern(Handle string) { return vm::intern(string); }

Object* take_pending_references() { return heap().take_pending_references(); }
bool has_pending_references() { return heap().has_pending_references(); }
void wait_for_pending_references() { heap().wait_for_pending_references(); }
void clear_referent(Object* reference) { referent.in(reference).clear_weak(); }

bool is_finalization_enabled() { return options().finalization; }
bool is_preview_enabled() { return options().enable_preview; }

/// The library's performance counters are plain memory, which no other process can see and which is never freed.
Object* make_counter(std::span<const char> initial, std::int64_t size) {
  auto* memory = new char[size]{};
  std::copy_n(initial.begin(), std::min<std::size_t>(initial.size(), size), memory);
  return make_direct_buffer(memory, size);
}

Object* create_long(Object* /*perf*/, Object* /*name*/, std::int32_t /*variability*/, std::int32_t /*units*/,
                    std::int64_t value) {
  return make_counter({reinterpret_cast<const char*>(&value), sizeof(value)}, sizeof(value));
}

Object* create_byte_array(Object* /*perf*/, Object* /*name*/, std::int32_t /*variability*/, std::int32_t /*units*/,
                          Object* value, std::int32_t capacity) {
  return make_counter(static_cast<vm::Array*>(vm::require_non_null(value))->elements<char>(), std::max(capacity, 0));
}

Nanos counter_frequency() { return kNanosPerSecond; }

}  // namespace

void register_runtime_builtins() {
  register_builtins("java/lang/Runtime", {
                                             {"availableProcessors", kBuiltin<available_processors>},
                                             {"maxMemory", kBuiltin<max_memory>},
                                             {"totalMemory", kBuiltin<total_memory>},
                                             {"freeMemory", kBuiltin<free_memory>},
                                             {"gc", kBuiltin<collect>},
                                         });
  register_builtins("java/lang/Shutdown", {{"beforeHalt", kBuiltin<before_halt>}, {"halt0", kBuiltin<halt>}});
  register_builtins("java/lang/System", {
                                            {"registerNatives", do_nothing},
                                            {"currentTimeMillis", kBuiltin<current_time_millis>},
                                            {"nanoTime", kBuiltin<monotonic_now>},
                                        });
  register_builtins("jdk/internal/misc/VM",
                    {{"initialize", do_nothing}, {"getNanoTimeAdjustment", kBuiltin<nano_time_adjustment>}});
  register_builtins("java/lang/String", {{"intern", kBuiltin<intern>}});
  register_builtins("java/lang/ref/Reference",
                    {
                        {"getAndClearReferencePendingList", kBuiltin<take_pending_references>},
                        {"hasReferencePendingList", kBuiltin<has_pending_references>},
                        {"waitForReferencePendingList", kBuiltin<wait_for_pending_references>},
                        {"clear0", kBuiltin<clear_referent>},
                    });
  register_builtins("java/lang/ref/PhantomReference", {{"clear0", kBuiltin<clear_referent>}});
  register_builtins("java/lang/ref/Finalizer",
                    {{"isFinalizationEnabled", kBuiltin<is_finalization_enabled>}, {"reportComplete", do_nothing}});
  register_builtins("jdk/internal/misc/PreviewFeatures", {{"isPreviewEnabled", kBuiltin<is_preview_enabled>}});
  register_builtins("jdk/internal/perf/Perf", {
                                                  {"registerNatives", do_nothing},
                                                  {"createLong", kBuiltin<create_long>},
                                                  {"createByteArray", kBuiltin<create_byte_array>},
                                                  {"highResCounter", kBuiltin<monotonic_now>},
                                                  {"highResFrequency", kBuiltin<counter_frequency>},
                                              });
}

// The JDK's C code calls these two as well.
GW_EXPORT jlong JVM_NanoTime(JNIEnv* /*env*/, jclass /*unused*/) { return monotonic_now(); }
GW_EXPORT jint JVM_ActiveProcessorCount() { return available_processors(); }

}  // namespace godwit::classlib

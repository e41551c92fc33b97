// What an environment may do. Taking a capability is also what makes the VM prepare for it.
#pragma once

#include <cstdint>

namespace godwit::jvmti {

// clang-format off
/// In the order of the bits of jvmtiCapabilities.
enum class Capability : std::uint8_t {
  kTagObjects, kFieldModificationEvents, kFieldAccessEvents, kBytecodes, kSyntheticAttribute, kOwnedMonitorInfo,
  kContendedMonitor, kMonitorInfo, kPopFrame, kRedefineClasses, kSignalThread, kSourceFileName, kLineNumbers,
  kSourceDebugExtension, kLocalVariables, kOriginalMethodOrder, kSingleStepEvents, kExceptionEvents, kFramePopEvents,
  kBreakpointEvents, kSuspend, kRedefineAnyClass, kCurrentThreadCpuTime, kThreadCpuTime, kMethodEntryEvents,
  kMethodExitEvents, kAllClassHookEvents, kCompiledMethodEvents, kMonitorEvents, kVmObjectAllocEvents,
  kNativeMethodBindEvents, kCollectionEvents, kObjectFreeEvents, kForceEarlyReturn, kOwnedMonitorStackDepthInfo,
  kConstantPool, kNativeMethodPrefix, kRetransformClasses, kRetransformAnyClass, kHeapExhaustionEvents,
  kThreadExhaustionEvents, kEarlyVmStart, kEarlyClassHookEvents, kSampledObjectAllocEvents, kVirtualThreads,
  /// Every environment has this one, which stands for needing none.
  kNone,
};
// clang-format on

/// A set of the values of an enumeration, as bits.
template <typename... Members>
constexpr std::uint64_t set_of(Members... members) {
  return ((std::uint64_t{1} << static_cast<unsigned>(members)) | ...);
}

using Capabilities = std::uint64_t;

/// Whether some agent took a debugger's capabilities as it was loaded: every instruction then has a probe.
bool is_exact_mode();

}  // namespace godwit::jvmti

// What Godwit does not have. Where the class library can do without a feature it is told so, and else the call fails
// with the feature's name.
//
// The JDK's libraries are linked eagerly, so every function that they import must exist even if nothing calls it.
#include "base/fatal.h"
#include "base/text/format.h"
#include "classlib/jni/entry.h"
#include "classlib/system/registration.h"

namespace godwit::classlib {
namespace {

Word refuse_call(std::string_view function) {
  if (vm::Thread::current_or_null() == nullptr) fatal(format("{} is not implemented", function));
  enter_vm([&] { vm::throw_unimplemented(function); });
  return 0;
}

[[noreturn]] void report_bypassed_builtin(std::string_view function) {
  fatal(format("{} was called from C, but Godwit supplies it only as a builtin method", function));
}

}  // namespace

void register_absent_features() {
  // The Vector API then runs as scalar code.
  register_builtins("jdk/internal/vm/vector/VectorSupport",
                    {{"registerNatives", do_nothing}, {"getMaxLaneCount", do_nothing}});
}

#define GW_NOT_IMPLEMENTED(name) \
  GW_EXPORT Word name() { return refuse_call(#name); }
#define GW_BUILTIN_ONLY(name) \
  GW_EXPORT void name() { report_bypassed_builtin(#name); }

// Archives of classes.
GW_NOT_IMPLEMENTED(JVM_DumpClassListToFile)
GW_NOT_IMPLEMENTED(JVM_DumpDynamicArchive)

// For libverify, which Godwit never loads.
GW_NOT_IMPLEMENTED(JVM_FindClassFromClass)
GW_NOT_IMPLEMENTED(JVM_GetCPClassNameUTF)
GW_NOT_IMPLEMENTED(JVM_GetCPFieldClassNameUTF)
GW_NOT_IMPLEMENTED(JVM_GetCPFieldModifiers)
GW_NOT_IMPLEMENTED(JVM_GetCPFieldSignatureUTF)
GW_NOT_IMPLEMENTED(JVM_GetCPMethodClassNameUTF)
GW_NOT_IMPLEMENTED(JVM_GetCPMethodModifiers)
GW_NOT_IMPLEMENTED(JVM_GetCPMethodNameUTF)
GW_NOT_IMPLEMENTED(JVM_GetCPMethodSignatureUTF)
GW_NOT_IMPLEMENTED(JVM_GetClassCPEntriesCount)
GW_NOT_IMPLEMENTED(JVM_GetClassCPTypes)
GW_NOT_IMPLEMENTED(JVM_GetClassFieldsCount)
GW_NOT_IMPLEMENTED(JVM_GetClassMethodsCount)
GW_NOT_IMPLEMENTED(JVM_GetClassNameUTF)
GW_NOT_IMPLEMENTED(JVM_GetFieldIxModifiers)
GW_NOT_IMPLEMENTED(JVM_GetMethodIxArgsSize)
GW_NOT_IMPLEMENTED(JVM_GetMethodIxByteCode)
GW_NOT_IMPLEMENTED(JVM_GetMethodIxByteCodeLength)
GW_NOT_IMPLEMENTED(JVM_GetMethodIxExceptionIndexes)
GW_NOT_IMPLEMENTED(JVM_GetMethodIxExceptionTableEntry)
GW_NOT_IMPLEMENTED(JVM_GetMethodIxExceptionTableLength)
GW_NOT_IMPLEMENTED(JVM_GetMethodIxExceptionsCount)
GW_NOT_IMPLEMENTED(JVM_GetMethodIxLocalsCount)
GW_NOT_IMPLEMENTED(JVM_GetMethodIxMaxStack)
GW_NOT_IMPLEMENTED(JVM_GetMethodIxModifiers)
GW_NOT_IMPLEMENTED(JVM_GetMethodIxNameUTF)
GW_NOT_IMPLEMENTED(JVM_GetMethodIxSignatureUTF)
GW_NOT_IMPLEMENTED(JVM_IsConstructorIx)
GW_NOT_IMPLEMENTED(JVM_IsSameClassPackage)
GW_NOT_IMPLEMENTED(JVM_IsVMGeneratedMethodIx)
GW_NOT_IMPLEMENTED(JVM_ReleaseUTF)

// The methods that libjava would bind to these never reach it.
GW_BUILTIN_ONLY(JVM_ArrayCopy)
GW_BUILTIN_ONLY(JVM_BeforeHalt)
GW_BUILTIN_ONLY(JVM_CreateThreadSnapshot)
GW_BUILTIN_ONLY(JVM_CurrentCarrierThread)
GW_BUILTIN_ONLY(JVM_CurrentThread)
GW_BUILTIN_ONLY(JVM_CurrentTimeMillis)
GW_BUILTIN_ONLY(JVM_DumpThreads)
GW_BUILTIN_ONLY(JVM_EnsureMaterializedForStackWalk_func)
GW_BUILTIN_ONLY(JVM_FindScopedValueBindings)
GW_BUILTIN_ONLY(JVM_FreeMemory)
GW_BUILTIN_ONLY(JVM_GC)
GW_BUILTIN_ONLY(JVM_GetAndClearReferencePendingList)
GW_BUILTIN_ONLY(JVM_DefineArchivedModules)
GW_BUILTIN_ONLY(JVM_GetCDSConfigStatus)
GW_BUILTIN_ONLY(JVM_GetNanoTimeAdjustment)
GW_BUILTIN_ONLY(JVM_GetNextThreadIdOffset)
GW_BUILTIN_ONLY(JVM_GetRandomSeedForDumping)
GW_BUILTIN_ONLY(JVM_GetStackTrace)
GW_BUILTIN_ONLY(JVM_Halt)
GW_BUILTIN_ONLY(JVM_HasReferencePendingList)
GW_BUILTIN_ONLY(JVM_HoldsLock)
GW_BUILTIN_ONLY(JVM_IHashCode)
GW_BUILTIN_ONLY(JVM_InitAgentProperties)
GW_BUILTIN_ONLY(JVM_InitializeFromArchive)
GW_BUILTIN_ONLY(JVM_InternString)
GW_BUILTIN_ONLY(JVM_Interrupt)
GW_BUILTIN_ONLY(JVM_IsContinuationsSupported)
GW_BUILTIN_ONLY(JVM_IsFinalizationEnabled)
GW_BUILTIN_ONLY(JVM_IsPreviewEnabled)
GW_BUILTIN_ONLY(JVM_LogLambdaFormInvoker)
GW_BUILTIN_ONLY(JVM_LookupLambdaProxyClassFromArchive)
GW_BUILTIN_ONLY(JVM_MaxMemory)
GW_BUILTIN_ONLY(JVM_NeedsClassInitBarrierForCDS)
GW_BUILTIN_ONLY(JVM_PhantomReferenceRefersTo)
GW_BUILTIN_ONLY(JVM_ReferenceClear)
GW_BUILTIN_ONLY(JVM_ReferenceRefersTo)
GW_BUILTIN_ONLY(JVM_RegisterContinuationMethods)
GW_BUILTIN_ONLY(JVM_RegisterLambdaProxyClassForArchiving)
GW_BUILTIN_ONLY(JVM_ReportFinalizationComplete)
GW_BUILTIN_ONLY(JVM_ScopedValueCache)
GW_BUILTIN_ONLY(JVM_SetCurrentThread)
GW_BUILTIN_ONLY(JVM_SetNativeThreadName)
GW_BUILTIN_ONLY(JVM_SetScopedValueCache)
GW_BUILTIN_ONLY(JVM_SetThreadPriority)
GW_BUILTIN_ONLY(JVM_SleepNanos)
GW_BUILTIN_ONLY(JVM_StartThread)
GW_BUILTIN_ONLY(JVM_TakeVirtualThreadListToUnblock)
GW_BUILTIN_ONLY(JVM_TotalMemory)
GW_BUILTIN_ONLY(JVM_VirtualThreadDisableSuspend)
GW_BUILTIN_ONLY(JVM_VirtualThreadEnd)
GW_BUILTIN_ONLY(JVM_VirtualThreadMount)
GW_BUILTIN_ONLY(JVM_VirtualThreadPinnedEvent)
GW_BUILTIN_ONLY(JVM_VirtualThreadStart)
GW_BUILTIN_ONLY(JVM_VirtualThreadUnmount)
GW_BUILTIN_ONLY(JVM_WaitForReferencePendingList)
GW_BUILTIN_ONLY(JVM_Yield)

}  // namespace godwit::classlib

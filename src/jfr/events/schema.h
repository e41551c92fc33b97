// Every type that a recording can hold. The arguments of `commit`, the encoding of events, the metadata record and the
// settings that the command line accepts all follow from this table.
//
// A type whose name starts with "jdk." or "java." has exactly HotSpot's fields, since some readers go by position.
// Whatever else there is to say belongs in a "godwit." event.
#pragma once

#include <algorithm>
#include <cstddef>

#include "base/clock.h"
#include "base/fatal.h"
#include "jfr/events/field.h"

namespace godwit::jfr {

enum class TypeKind : std::uint8_t {
  kEvent,
  kDeclaredEvent,  // Never recorded, but `jfr view` refuses a view that names an undeclared type.
  kInline,         // A primitive, or a structure that stands in place.
  kPooled,         // Fields of this type hold a key into its constant pool.
  kName,           // Pooled, and readers show its one string in its stead.
  kAnnotation,
  kUnit,      // An annotation that tells how to show a number.
  kRelation,  // An annotation that joins events.
};

/// When an event that nothing causes is recorded.
struct Period {
  Nanos interval = 0;  // 0 for none.
  bool at_chunk_begin = false;
  bool at_chunk_end = false;

  constexpr bool is_set() const { return interval != 0 || at_chunk_begin || at_chunk_end; }
};

struct Type {
  TypeKind kind;
  std::string_view name;
  std::string_view label{};
  Fields fields{};
  std::string_view category{};  // A path, with slashes.
  // These two are the defaults.
  Period period{};
  Nanos threshold = 0;

  constexpr bool has(const Field& wanted) const {
    return std::any_of(fields.begin(), fields.end(), [&](const Field& field) { return field.name == wanted.name; });
  }
};

namespace field {

using enum TypeKind;

// clang-format off
inline constexpr Type kSchema[] = {
    // The recorder and the process.
    {kEvent, "jdk.ActiveRecording", "Flight Recording",
     {kStartTime, {kLong, "id", "Id"}, {kString, "name", "Name"}, {kString, "destination", "Destination"},
      {kBoolean, "disk", "To Disk"}, {kMillis, "maxAge", "Max Age"}, {kMillis, "flushInterval", "Flush Interval"},
      {kSignedBytes, "maxSize", "Max Size"}, {kDate, "recordingStart", "Start Time"},
      {kMillis, "recordingDuration", "Recording Duration"}},
     "Flight Recorder", {.at_chunk_begin = true}},
    {kEvent, "jdk.DataLoss", "Data Loss",
     {kStartTime, {kBytes, "amount", "Amount"}, {kBytes, "total", "Total"}},
     "Flight Recorder"},
    {kEvent, "jdk.JVMInformation", "JVM Information",
     {kStartTime, {kString, "jvmName", "JVM Name"}, {kString, "jvmVersion", "JVM Version"},
      {kString, "jvmArguments", "JVM Command Line Arguments"}, {kString, "jvmFlags", "JVM Settings File Arguments"},
      {kString, "javaArguments", "Java Application Arguments"}, {kDate, "jvmStartTime", "JVM Start Time"},
      {kLong, "pid", "Process Identifier"}},
     "Java Virtual Machine", {.at_chunk_begin = true}},
    {kEvent, "jdk.Shutdown", "JVM Shutdown",
     {kStartTime, kEventThread, kStackTrace, {kString, "reason", "Reason"}},
     "Java Virtual Machine/Runtime"},

    // Profiles.
    {kEvent, "jdk.ExecutionSample", "Java Execution Sample",
     {kStartTime, {kThread, "sampledThread", "Thread"}, kStackTrace, {kThreadState, "state", "Thread State"}},
     "Java Virtual Machine/Profiling", {.interval = 20 * kNanosPerMilli}},
    {kEvent, "godwit.LostExecutionSample", "Lost Execution Sample",
     {kStartTime, {kThread, "sampledThread", "Thread"}},
     "Java Virtual Machine/Profiling"},

    // Threads, classes and code.
    {kEvent, "jdk.ThreadStart", "Java Thread Start",
     {kStartTime, kEventThread, kStackTrace, {kThread, "thread", "New Java Thread"},
      {kThread, "parentThread", "Parent Java Thread"}},
     "Java Application"},
    {kEvent, "jdk.ThreadEnd", "Java Thread End",
     {kStartTime, kEventThread, {kThread, "thread", "Java Thread"}},
     "Java Application"},
    {kEvent, "jdk.JavaMonitorEnter", "Java Monitor Blocked",
     {kStartTime, kDuration, kEventThread, kStackTrace, {kClass, "monitorClass", "Monitor Class"},
      {kThread, "previousOwner", "Previous Monitor Owner"}, {kMonitorId, "address", "Monitor Address"}},
     "Java Application", {}, 20 * kNanosPerMilli},
    {kEvent, "jdk.ClassLoadingStatistics", "Class Loading Statistics",
     {kStartTime, {kLong, "loadedClassCount", "Loaded Class Count"},
      {kLong, "unloadedClassCount", "Unloaded Class Count"}},
     "Java Application/Statistics", {.interval = kNanosPerSecond, .at_chunk_end = true}},
    {kEvent, "jdk.Compilation", "Compilation",
     {kStartTime, kDuration, kEventThread, {kCompileId, "compileId", "Compilation Identifier"},
      {kCompilerType, "compiler", "Compiler"}, {kMethod, "method", "Method"},
      {kUnsignedShort, "compileLevel", "Compilation Level"}, {kBoolean, "succeded", "Succeeded"},  // Spelt so.
      {kBoolean, "isOsr", "On Stack Replacement"}, {kBytes, "codeSize", "Compiled Code Size"},
      {kBytes, "inlinedBytes", "Inlined Code Size"}, {kBytes, "arenaBytes", "Arena Usage"}},
     "Java Virtual Machine/Compiler"},

    // The collector.
    {kEvent, "jdk.GarbageCollection", "Garbage Collection",
     {kStartTime, kDuration, kEventThread, kGcId, {kGcName, "name", "Name"}, {kGcCause, "cause", "Cause"},
      {kUnsignedTicks, "sumOfPauses", "Sum of Pauses"}, {kUnsignedTicks, "longestPause", "Longest Pause"}},
     "Java Virtual Machine/GC/Collector"},
    {kEvent, "jdk.YoungGarbageCollection", "Young Garbage Collection",
     {kStartTime, kDuration, kGcId, {kUnsignedInt, "tenuringThreshold", "Tenuring Threshold"}},
     "Java Virtual Machine/GC/Collector"},
    {kEvent, "jdk.OldGarbageCollection", "Old Garbage Collection",
     {kStartTime, kDuration, kGcId},
     "Java Virtual Machine/GC/Collector"},
    {kEvent, "jdk.GCHeapSummary", "Heap Summary",
     {kStartTime, kGcId, {kGcWhen, "when", "When"}, {kVirtualSpace, "heapSpace", "Heap Space"},
      {kBytes, "heapUsed", "Heap Used"}},
     "Java Virtual Machine/GC/Heap"},
    {kEvent, "jdk.GCPhasePause", "GC Phase Pause",
     {kStartTime, kDuration, kEventThread, kGcId, {kString, "name", "Name"}},
     "Java Virtual Machine/GC/Phases"},
    {kEvent, "jdk.GCPhaseConcurrent", "GC Phase Concurrent",
     {kStartTime, kDuration, kEventThread, kGcId, {kString, "name", "Name"}},
     "Java Virtual Machine/GC/Phases"},
    {kDeclaredEvent, "jdk.GCPhaseConcurrentLevel1", "GC Phase Concurrent Level 1",
     {kStartTime, kDuration, kEventThread, kGcId, {kString, "name", "Name"}},
     "Java Virtual Machine/GC/Phases"},
    {kEvent, "jdk.ZAllocationStall", "ZGC Allocation Stall",
     {kStartTime, kDuration, kEventThread, kStackTrace, {kPageType, "type", "Type"}, {kBytes, "size", "Size"}},
     "Java Virtual Machine/GC/Detailed"},

    // Constants, which output/constants.cpp writes.
    {kPooled, "java.lang.Thread", "Thread",
     {{kString, "osName", "OS Thread Name"}, {kLong, "osThreadId", "OS Thread Id"},
      {kString, "javaName", "Java Thread Name"}, {kLong, "javaThreadId", "Java Thread Id"},
      {kThreadGroup, "group", "Java Thread Group"}, {kBoolean, "virtual", "Virtual Thread"}}},
    {kPooled, "jdk.types.ThreadGroup", "Thread Group", {{kThreadGroup, "parent", "Parent"}, {kString, "name", "Name"}}},
    {kPooled, "java.lang.Class", "Java Class",
     {{kLoader, "classLoader", "Class Loader"}, {kSymbol, "name", "Name"}, {kPackage, "package", "Package"},
      {kInt, "modifiers", "Access Modifiers"}, {kBoolean, "hidden", "Hidden"}}},
    {kPooled, "jdk.types.ClassLoader", "Java Class Loader", {{kClass, "type", "Type"}, {kSymbol, "name", "Name"}}},
    {kPooled, "jdk.types.Package", "Package",
     {{kSymbol, "name", "Name"}, {kModule, "module", "Module"}, {kBoolean, "exported", "Exported"}}},
    {kPooled, "jdk.types.Module", "Module",
     {{kSymbol, "name", "Name"}, {kSymbol, "version", "Version"}, {kSymbol, "location", "Location"},
      {kLoader, "classLoader", "Class Loader"}}},
    {kPooled, "jdk.types.Method", "Java Method",
     {{kClass, "type", "Type"}, {kSymbol, "name", "Name"}, {kSymbol, "descriptor", "Descriptor"},
      {kInt, "modifiers", "Access Modifiers"}, {kBoolean, "hidden", "Hidden"}}},
    {kPooled, "jdk.types.StackTrace", "Stacktrace",
     {{kBoolean, "truncated", "Truncated"}, {kFrames, "frames", "Stack Frames"}}},
    {kInline, "jdk.types.StackFrame", {},
     {{kMethod, "method", "Java Method"}, {kInt, "lineNumber", "Line Number"},
      {kInt, "bytecodeIndex", "Bytecode Index"}, {kFrameType, "type", "Frame Type"}}},
    {kInline, "jdk.types.VirtualSpace", {},
     {{kAddress, "start", "Start Address"}, {kAddress, "committedEnd", "Committed End Address"},
      {kBytes, "committedSize", "Committed Size"}, {kAddress, "reservedEnd", "Reserved End Address"},
      {kBytes, "reservedSize", "Reserved Size"}}},
    {kName, "jdk.types.Symbol", "Symbol", {{kString, "string", "String"}}},
    {kName, "jdk.types.FrameType", "Frame type", {{kString, "description", "Description"}}},
    {kName, "jdk.types.ThreadState", "Java Thread State", {{kString, "name", "Name"}}},
    {kName, "jdk.types.CompilerType", "Compiler Type", {{kString, "compiler", "Compiler"}}},
    {kName, "jdk.types.GCName", "GC Name", {{kString, "name", "Name"}}},
    {kName, "jdk.types.GCCause", "GC Cause", {{kString, "cause", "Cause"}}},
    {kName, "jdk.types.GCWhen", "GC When", {{kString, "when", "When"}}},
    {kName, "jdk.types.ZPageTypeType", "Z Page Type", {{kString, "type", "Type"}}},

    // The format predefines nothing.
    {kInline, "boolean"}, {kInline, "short"}, {kInline, "int"}, {kInline, "long"}, {kInline, "java.lang.String"},
    {kAnnotation, "jdk.jfr.Label", {}, {{kString, "value"}}},
    {kAnnotation, "jdk.jfr.Category", {}, {{kStrings, "value"}}},
    {kAnnotation, "jdk.jfr.ContentType", "Content Type"},
    {kAnnotation, "jdk.jfr.Relational", "Relation"},
    {kUnit, "jdk.jfr.Unsigned", "Unsigned Value"},
    {kUnit, "jdk.jfr.MemoryAddress", "Memory Address"},
    {kUnit, "jdk.jfr.DataAmount", "Data Amount", {{kString, "value"}}},
    {kUnit, "jdk.jfr.Timespan", "Timespan", {{kString, "value"}}},
    {kUnit, "jdk.jfr.Timestamp", "Timestamp", {{kString, "value"}}},
    {kRelation, "jdk.types.CompileId"},
    {kRelation, "jdk.types.GcId"},
    {kRelation, "jdk.types.JavaMonitorAddress"},
};
// clang-format on

}  // namespace field

using field::kSchema;

/// A place in kSchema.
using TypeIndex = std::size_t;
inline constexpr std::size_t kTypeCount = std::size(kSchema);

/// The type exists. In a constant expression a misspelt name does not compile.
constexpr TypeIndex index_of(std::string_view name) {
  for (TypeIndex index = 0; index < kTypeCount; ++index) {
    if (kSchema[index].name == name) return index;
  }
  fatal("a type is missing from the recorder's schema");
}

// The ids of a recording's types. The format fixes these two, and jdk.jfr leaves those below 500 to the VM.
inline constexpr std::uint64_t kMetadataId = 0;
inline constexpr std::uint64_t kCheckpointId = 1;
constexpr std::uint64_t id_of(TypeIndex index) { return index + 2; }
static_assert(id_of(kTypeCount) <= 500);

/// A template argument that names a type, written as a string literal.
struct TypeName {
  // NOLINTNEXTLINE(google-explicit-constructor): the literal is all that a caller writes.
  consteval TypeName(const char* name) : index(index_of(name)) {}

  TypeIndex index;
};

}  // namespace godwit::jfr

// The vocabulary of the schema: what a field can hold, and what readers are told about it.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace godwit::jfr {

/// What a committing thread supplies for a field, and so how the writer encodes it.
enum class Encoding : std::uint8_t {
  kByte,
  kShort,
  kInt,  // A number of up to 32 bits, or a boolean.
  kLong,
  kFloat,
  kDouble,
  kInstant,     // On the monotonic clock.
  kRawInstant,  // This and the next are in the ticks of ticks.h.
  kRawDuration,
  kLongs,        // The fields of an inline structure.
  kString,       // Standard UTF-8, or a Text.
  kName,         // A string from a small set, which goes into the constant pool of the field's type.
  kEventThread,  // Nothing: a buffer knows its thread.
  kThread,
  kStackTrace,
  kClass,
  kMethod,
  kLoader,
  kConstant,  // A key that is known already.
  kArray,     // Only in the constants that output/ writes by hand.
};

/// An annotation type of the schema, and its value if it has one.
struct Annotation {
  std::string_view type{};
  std::string_view value{};
};

struct FieldType {
  std::string_view name;
  Encoding encoding;
  bool is_unsigned = false;
  Annotation unit{};
  /// Fields of different events with the same relation can be joined.
  Annotation relation{};
};

struct Field {
  const FieldType* type = nullptr;
  std::string_view name;
  std::string_view label;

  constexpr Field() = default;
  constexpr Field(const FieldType& its_type, std::string_view its_name, std::string_view its_label = {})
      : type(&its_type), name(its_name), label(its_label) {}
};

class Fields {
 public:
  constexpr Fields() = default;
  constexpr Fields(std::initializer_list<Field> fields) {
    for (const Field& field : fields) fields_.at(size_++) = field;
  }

  constexpr const Field* begin() const { return fields_.data(); }
  constexpr const Field* end() const { return begin() + size_; }
  constexpr std::size_t size() const { return size_; }

 private:
  std::array<Field, 12> fields_{};
  std::size_t size_ = 0;
};

namespace field {

inline constexpr Annotation kAddressUnit{"jdk.jfr.MemoryAddress"};
inline constexpr Annotation kByteUnit{"jdk.jfr.DataAmount", "BYTES"};
inline constexpr Annotation kTickUnit{"jdk.jfr.Timespan", "TICKS"};

inline constexpr FieldType kBoolean{"boolean", Encoding::kInt};
inline constexpr FieldType kUnsignedByte{"byte", Encoding::kByte, true};
inline constexpr FieldType kShort{"short", Encoding::kInt};
inline constexpr FieldType kUnsignedShort{"short", Encoding::kInt, true};
inline constexpr FieldType kInt{"int", Encoding::kInt};
inline constexpr FieldType kUnsignedInt{"int", Encoding::kInt, true};
inline constexpr FieldType kLong{"long", Encoding::kLong};
inline constexpr FieldType kUnsignedLong{"long", Encoding::kLong, true};
inline constexpr FieldType kString{"java.lang.String", Encoding::kString};
inline constexpr FieldType kByteArray{"byte", Encoding::kArray};
inline constexpr FieldType kStrings{"java.lang.String", Encoding::kArray};

inline constexpr FieldType kAddress{"long", Encoding::kLong, true, kAddressUnit};
inline constexpr FieldType kBytes{"long", Encoding::kLong, true, kByteUnit};
inline constexpr FieldType kSignedBytes{"long", Encoding::kLong, false, kByteUnit};
inline constexpr FieldType kTicks{"long", Encoding::kLong, false, kTickUnit};
inline constexpr FieldType kUnsignedTicks{"long", Encoding::kLong, true, kTickUnit};
inline constexpr FieldType kMillis{"long", Encoding::kLong, false, {"jdk.jfr.Timespan", "MILLISECONDS"}};
inline constexpr FieldType kMicros{"long", Encoding::kLong, false, {"jdk.jfr.Timespan", "MICROSECONDS"}};
inline constexpr FieldType kNanos{"long", Encoding::kLong, false, {"jdk.jfr.Timespan", "NANOSECONDS"}};
inline constexpr FieldType kUnsignedNanos{"long", Encoding::kLong, true, kNanos.unit};
inline constexpr FieldType kShare{"float", Encoding::kFloat, false, {"jdk.jfr.Percentage"}};
inline constexpr FieldType kInstant{"long", Encoding::kInstant, false, {"jdk.jfr.Timestamp", "TICKS"}};
inline constexpr FieldType kUnsignedInstant{"long", Encoding::kInstant, true, kInstant.unit};
inline constexpr FieldType kDate{"long", Encoding::kLong, false, {"jdk.jfr.Timestamp", "MILLISECONDS_SINCE_EPOCH"}};

inline constexpr FieldType kCompileId{"int", Encoding::kInt, false, {}, {"jdk.types.CompileId"}};
inline constexpr FieldType kCycleId{"int", Encoding::kInt, true, {}, {"jdk.types.GcId"}};
inline constexpr FieldType kPauseId{"long", Encoding::kLong, true, {}, {"jdk.types.SafepointId"}};
inline constexpr FieldType kMonitorId{"long", Encoding::kLong, true, kAddressUnit, {"jdk.types.JavaMonitorAddress"}};

inline constexpr FieldType kBytecode{"jdk.types.Bytecode", Encoding::kName};
inline constexpr FieldType kDeoptAction{"jdk.types.DeoptimizationAction", Encoding::kName};
inline constexpr FieldType kDeoptReason{"jdk.types.DeoptimizationReason", Encoding::kName};
inline constexpr FieldType kInflateCause{"jdk.types.InflateCause", Encoding::kName};
inline constexpr FieldType kOopMode{"jdk.types.NarrowOopMode", Encoding::kName};
inline constexpr FieldType kOperation{"jdk.types.VMOperationType", Encoding::kName};
inline constexpr FieldType kReferenceType{"jdk.types.ReferenceType", Encoding::kName};
inline constexpr FieldType kCompilerType{"jdk.types.CompilerType", Encoding::kName};
inline constexpr FieldType kGcCause{"jdk.types.GCCause", Encoding::kName};
inline constexpr FieldType kGcName{"jdk.types.GCName", Encoding::kName};
inline constexpr FieldType kGcWhen{"jdk.types.GCWhen", Encoding::kName};
inline constexpr FieldType kPageType{"jdk.types.ZPageTypeType", Encoding::kName};
inline constexpr FieldType kRootSystem{"jdk.types.OldObjectRootSystem", Encoding::kName};
inline constexpr FieldType kRootType{"jdk.types.OldObjectRootType", Encoding::kName};
inline constexpr FieldType kThreadState{"jdk.types.ThreadState", Encoding::kName};

inline constexpr FieldType kClass{"java.lang.Class", Encoding::kClass};
inline constexpr FieldType kMethod{"jdk.types.Method", Encoding::kMethod};
inline constexpr FieldType kContextMethod{"jdk.types.Method", Encoding::kMethod, false, {"jdk.jfr.Contextual"}};
inline constexpr FieldType kStack{"jdk.types.StackTrace", Encoding::kStackTrace};
inline constexpr FieldType kThread{"java.lang.Thread", Encoding::kThread};
inline constexpr FieldType kLoader{"jdk.types.ClassLoader", Encoding::kLoader};
inline constexpr FieldType kCallingThread{"java.lang.Thread", Encoding::kThread, false, {}, {"jdk.jfr.TransitionFrom"}};
inline constexpr FieldType kOwnThread{"java.lang.Thread", Encoding::kEventThread};
inline constexpr FieldType kVirtualSpace{"jdk.types.VirtualSpace", Encoding::kLongs};

inline constexpr FieldType kFrames{"jdk.types.StackFrame", Encoding::kArray};
inline constexpr FieldType kFrameType{"jdk.types.FrameType", Encoding::kConstant};
inline constexpr FieldType kModule{"jdk.types.Module", Encoding::kConstant};
inline constexpr FieldType kOldObject{"jdk.types.OldObject", Encoding::kConstant};
inline constexpr FieldType kOldObjectArray{"jdk.types.OldObjectArray", Encoding::kConstant};
inline constexpr FieldType kOldObjectField{"jdk.types.OldObjectField", Encoding::kConstant};
inline constexpr FieldType kOldObjectRoot{"jdk.types.OldObjectGcRoot", Encoding::kConstant};
inline constexpr FieldType kReferrer{"jdk.types.Reference", Encoding::kConstant};
inline constexpr FieldType kPackage{"jdk.types.Package", Encoding::kConstant};
inline constexpr FieldType kSymbol{"jdk.types.Symbol", Encoding::kConstant};
inline constexpr FieldType kThreadGroup{"jdk.types.ThreadGroup", Encoding::kConstant};

// Readers find the first two by position: every event starts with kStartTime, and kDuration can only follow it.
inline constexpr Field kStartTime{kInstant, "startTime", "Start Time"};
inline constexpr Field kDuration{kTicks, "duration", "Duration"};
inline constexpr Field kEventThread{kOwnThread, "eventThread", "Event Thread"};
/// For an event that one thread commits on behalf of another.
inline constexpr Field kGivenThread{kThread, "eventThread", "Event Thread"};
inline constexpr Field kStackTrace{kStack, "stackTrace", "Stack Trace"};
inline constexpr Field kGcId{kCycleId, "gcId", "GC Identifier"};

}  // namespace field
}  // namespace godwit::jfr

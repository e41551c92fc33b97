// Java exceptions in C++.
//
// A Java exception crosses C++ frames as a C++ exception of the type JavaException, while the object itself waits in
// `Thread::thrown`, where the collector finds it. It never crosses generated code or C: each entry into the VM catches
// it, and each call into Java throws it anew.
#pragma once

#include <string>
#include <string_view>

#include "vm/objects/handle.h"

namespace godwit::vm {

class Class;

struct JavaException {};

/// The internal name of a Throwable of the boot loader.
struct ErrorName {
  std::string_view name;
};

[[noreturn]] void throw_object(Object* throwable);

/// An empty message is a null one. If making the exception fails, what that throws is thrown.
[[noreturn]] void throw_new(ErrorName error, std::string_view message = {}, Handle cause = {});

/// Makes it without throwing it.
Object* make_exception(ErrorName error, std::string_view message = {}, Handle cause = {});

/// These two run no Java code and need little stack. The second works in a full heap.
Object* make_stack_overflow_error();
Object* make_out_of_memory_error(std::string_view message);

/// Makes what those two need. Until then, running out of stack or heap ends the VM.
void prepare_resource_errors();

inline constexpr std::string_view kHeapSpaceMessage = "Java heap space";

/// In a handler for JavaException: the object, which then counts as caught.
Handle take_thrown();

/// No safepoint.
bool is_error(Object* throwable, ErrorName error);

/// With HotSpot's wording.
std::string class_cast_message(const Class& actual, const Class& wanted);

namespace errors {

inline constexpr ErrorName kAbstractMethod{"java/lang/AbstractMethodError"};
inline constexpr ErrorName kArithmetic{"java/lang/ArithmeticException"};
inline constexpr ErrorName kArrayIndex{"java/lang/ArrayIndexOutOfBoundsException"};
inline constexpr ErrorName kArrayStore{"java/lang/ArrayStoreException"};
inline constexpr ErrorName kClassCast{"java/lang/ClassCastException"};
inline constexpr ErrorName kClassFormat{"java/lang/ClassFormatError"};
inline constexpr ErrorName kClassNotFound{"java/lang/ClassNotFoundException"};
inline constexpr ErrorName kError{"java/lang/Error"};
inline constexpr ErrorName kIllegalAccess{"java/lang/IllegalAccessError"};
inline constexpr ErrorName kIllegalArgument{"java/lang/IllegalArgumentException"};
inline constexpr ErrorName kIllegalMonitorState{"java/lang/IllegalMonitorStateException"};
inline constexpr ErrorName kIllegalState{"java/lang/IllegalStateException"};
inline constexpr ErrorName kIncompatibleClassChange{"java/lang/IncompatibleClassChangeError"};
inline constexpr ErrorName kInternal{"java/lang/InternalError"};
inline constexpr ErrorName kInterrupted{"java/lang/InterruptedException"};
inline constexpr ErrorName kLinkage{"java/lang/LinkageError"};
inline constexpr ErrorName kNegativeArraySize{"java/lang/NegativeArraySizeException"};
inline constexpr ErrorName kNoClassDefFound{"java/lang/NoClassDefFoundError"};
inline constexpr ErrorName kNoSuchField{"java/lang/NoSuchFieldError"};
inline constexpr ErrorName kNoSuchMethod{"java/lang/NoSuchMethodError"};
inline constexpr ErrorName kNullPointer{"java/lang/NullPointerException"};
inline constexpr ErrorName kOutOfMemory{"java/lang/OutOfMemoryError"};
inline constexpr ErrorName kUnsatisfiedLink{"java/lang/UnsatisfiedLinkError"};
inline constexpr ErrorName kUnsupportedOperation{"java/lang/UnsupportedOperationException"};
inline constexpr ErrorName kVerify{"java/lang/VerifyError"};

}  // namespace errors

inline Object* require_non_null(Object* object) {
  if (object == nullptr) throw_new(errors::kNullPointer);
  return object;
}

/// Throws UnsupportedOperationException: "Godwit does not implement <feature> yet".
[[noreturn]] void throw_unimplemented(std::string_view feature);

}  // namespace godwit::vm

#include "vm/verifier/verifier.h"

#include <optional>

#include "vm/classfile/legality.h"
#include "vm/verifier/type_checker.h"
#include "vm/verifier/type_inference.h"

namespace godwit::vm {
namespace {

using verifier::MethodCode;
using verifier::Rejection;
using verifier::TypeSystem;

/// The first, with its place added to its reason.
std::optional<Rejection> find_rejection(TypeSystem& types, void (*verify_method)(MethodCode&)) {
  for (const MethodInfo& info : types.file().methods) {
    if (info.code == nullptr) continue;
    const HandleScope scope;
    MethodCode method(types, info);
    try {
      method.decode_all();
      verify_method(method);
    } catch (Rejection& rejection) {
      rejection.reason = format("{}.{}{} at bytecode {}: {}", types.current_class().java_name(), info.name,
                                info.descriptor, method.position(), rejection.reason);
      return rejection;
    }
  }
  return std::nullopt;
}

}  // namespace

void verify(Class& type) { verify(type, *type.file); }

void verify(Class& type, const ClassFile& file) {
  TypeSystem types(type, file);
  std::optional<Rejection> rejection;
  if (file.major_version >= version::kJava6) rejection = find_rejection(types, verifier::check_types);
  // Tools of Java 6's time rewrote code without updating its stack maps.
  const bool tries_again = file.major_version == version::kJava6 && rejection && !rejection->is_final;
  if (file.major_version < version::kJava6 || tries_again) {
    types.is_lenient = true;
    rejection = find_rejection(types, verifier::infer_types);
  }
  if (rejection) throw_new(rejection->error, rejection->reason);
}

}  // namespace godwit::vm

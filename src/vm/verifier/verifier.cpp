#include "vm/verifier/verifier.h"

#include "vm/verifier/type_checker.h"
#include "vm/verifier/type_inference.h"

namespace godwit::vm {
namespace {

constexpr int kFirstStackMapVersion = 50;

void verify_types(verifier::TypeSystem& types, verifier::MethodCode& method, int version) {
  types.is_lenient = false;
  if (version >= kFirstStackMapVersion) {
    try {
      return verifier::check_types(method);
    } catch (const verifier::Rejection&) {
      // Tools of that time rewrote code without updating its stack maps.
      if (version != kFirstStackMapVersion) throw;
    }
  }
  types.is_lenient = true;
  verifier::infer_types(method);
}

}  // namespace

void verify(Class& type) { verify(type, *type.file); }

void verify(Class& type, const ClassFile& file) {
  verifier::TypeSystem types(type, file);
  for (const MethodInfo& info : file.methods) {
    if (info.code == nullptr) continue;
    const HandleScope scope;
    verifier::MethodCode method(types, info);
    try {
      method.decode_and_check();
      verify_types(types, method, file.major_version);
    } catch (const verifier::Rejection& rejection) {
      throw_new(rejection.error, format("{}.{}{} at bytecode {}: {}", type.java_name(), info.name, info.descriptor,
                                        method.position(), rejection.reason));
    }
  }
}

}  // namespace godwit::vm

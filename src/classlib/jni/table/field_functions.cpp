// JNI's access to fields. A static field is one of the null object (see `Field::offset`).
#include "classlib/jni/functions.h"
#include "vm/objects/boxing.h"

namespace godwit::classlib {
namespace {

vm::Object* holder_of(jobject object) { return vm::require_non_null(object_of(object)); }
vm::Object* holder_of(jclass /*type*/) { return nullptr; }

Word load_field(vm::Object* holder, const vm::Field& field) {
  if (holder != nullptr && field.type == vm::Type::kRef)
    return address_of(gc::load_unknown_field(*holder, field.offset));
  return vm::load_value(field.type, address_of(holder) + field.offset);
}

template <typename T, typename Holder>
T get_field(JNIEnv*, Holder holder, jfieldID id) {
  return enter_vm([&] { return vm::from_word<VmValue<T>>(load_field(holder_of(holder), field_of(id))); });
}

template <typename T, typename Holder>
void set_field(JNIEnv*, Holder holder, jfieldID id, T value) {
  enter_vm([&] {
    const vm::Field& field = field_of(id);
    const Address address = address_of(holder_of(holder)) + field.offset;
    // As with `putfield`, a boolean is the lowest bit.
    const Word bits = std::is_same_v<T, jboolean> ? vm::to_word(value) & 1U : vm::to_word(value);
    vm::store_value(field.type, address, from_native(field.type, bits));
  });
}

}  // namespace

#define GW_ADD_FIELD_FUNCTIONS(Name, T)                \
  table.Get##Name##Field = get_field<T, jobject>;      \
  table.Set##Name##Field = set_field<T, jobject>;      \
  table.GetStatic##Name##Field = get_field<T, jclass>; \
  table.SetStatic##Name##Field = set_field<T, jclass>

void add_field_functions(FunctionTable& table) {
  GW_FOR_EACH_JNI_PRIMITIVE(GW_ADD_FIELD_FUNCTIONS);
  GW_ADD_FIELD_FUNCTIONS(Object, jobject);
}

}  // namespace godwit::classlib

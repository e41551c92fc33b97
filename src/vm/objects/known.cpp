#include "vm/objects/known.h"

#include "base/fatal.h"
#include "base/text/format.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loader.h"
#include "vm/objects/allocation.h"

namespace godwit::vm {
namespace {

[[noreturn]] void report_missing(std::string_view what) {
  fatal(format("this JDK's class library has no {}, which Godwit needs", what));
}

}  // namespace

Class& KnownClass::load() {
  Class* type = Loader::boot().find_loaded(name_);
  if (type == nullptr) type = Loader::boot().try_load(name_);
  if (type == nullptr) report_missing(format("class {}", name_));
  class_.store(type, std::memory_order_release);
  return *type;
}

Class& KnownClass::initialized() {
  Class& type = get();
  if (!type.is_initialized()) initialize(type);
  return type;
}

Field& KnownFieldBase::find() {
  Field* field = holder_.get().declared_field(name_);
  if (field == nullptr) report_missing(format("field {}.{}", holder_.get().name, name_));
  field_.store(field, std::memory_order_release);
  return *field;
}

Method& KnownMethod::get() {
  const Class& holder = holder_.initialized();
  Method* method = method_.load(std::memory_order_acquire);
  if (method == nullptr) {
    method = holder.declared_method(name_, descriptor_);
    if (method == nullptr) report_missing(format("method {}.{}{}", holder.name, name_, descriptor_));
    method_.store(method, std::memory_order_release);
  }
  return *method;
}

Handle KnownMethod::allocate() { return Handle(allocate_instance(holder_.initialized())); }

}  // namespace godwit::vm

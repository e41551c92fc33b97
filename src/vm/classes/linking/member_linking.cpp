// Resolution of field and method references, with the linking checks of the instructions that use them (JVMS 6.5).
#include <algorithm>

#include "base/text/format.h"
#include "vm/classes/linking/access.h"
#include "vm/classes/linking/lookup.h"
#include "vm/classes/loading/constraints.h"
#include "vm/classes/messages.h"
#include "vm/classes/resolution.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/legality.h"
#include "vm/objects/exceptions.h"

namespace godwit::vm {
namespace {

using enum Bytecode;

std::string_view modifier_words(Flags<Access> access) {
  if (access.has(Access::kPrivate)) return "private ";
  return access.has(Access::kProtected) ? "protected " : "";
}

std::string describe_method(const MemberReference& reference) {
  return source_signature(format("{}.{}", reference.type->java_name(), reference.name), reference.descriptor);
}

bool is_accessible(const MemberReference& reference, Class& holder, Flags<Access> access) {
  if (reference.from == nullptr || !reference.checks_access) return true;
  // Object.clone is protected, but an array's is public.
  if (reference.type->is_array() && reference.name == "clone") return true;
  return can_access_member(*reference.from, *reference.type, holder, access);
}

[[noreturn]] void throw_inaccessible(const Class& from, const Class& holder, std::string_view member) {
  throw_new(errors::kIllegalAccess,
            format("class {} tried to access {} ({})", from.java_name(), member, describe_origins(from, holder)));
}

void check_constraints(const MemberReference& reference, const Class& holder) {
  if (reference.from == nullptr) return;
  const Class& from = *reference.from;
  const auto disputed = impose_constraints(reference.descriptor, *from.loader, *holder.loader);
  if (!disputed) return;
  const bool is_field = reference.use <= kPutfield;
  const std::string member =
      is_field ? format("field \"{}\" of type {},", reference.name, source_name(reference.descriptor))
               : format("{}method '{}'", reference.names_interface ? "interface " : "", describe_method(reference));
  throw_new(
      errors::kLinkage,
      format("loader constraint violation: when resolving {} the class loader {} of the current class, {}, and the "
             "class loader {} for the {}'s defining {}, {}, have different Class objects for the type {}{} ({}; {})",
             member, from.loader->label(), from.name, holder.loader->label(), is_field ? "field" : "method",
             kind_name(holder), holder.name, *disputed, is_field ? "" : " used in the signature",
             describe_lineage(from), describe_lineage(holder)));
}

void check_final_write(const MemberReference& reference, const Field& field) {
  const Method& writer = *reference.from_method;
  const bool is_static = field.is(Access::kStatic);
  const auto refuse = [&](std::string_view where) {
    throw_new(errors::kIllegalAccess,
              format("Update to {} final field {}.{} attempted from a different {}",
                     is_static ? "static" : "non-static", reference.type->java_name(), field.name(), where));
  };
  if (writer.holder != field.holder) {
    refuse(format("class ({}) than the field's declaring class", writer.holder->java_name()));
  }
  const std::string_view initializer = is_static ? "<clinit>" : "<init>";
  if (field.holder->file->major_version >= version::kJava9 && writer.name() != initializer) {
    refuse(format("method ({}) than the initializer method {} ", writer.name(), initializer));
  }
}

void check_kind_of_class(const MemberReference& reference) {
  const bool is_interface = reference.type->is_interface();
  if (reference.use == kInvokevirtual && is_interface) {
    throw_new(errors::kIncompatibleClassChange,
              format("Found interface {}, but class was expected", reference.type->java_name()));
  }
  if (reference.use == kInvokeinterface && !is_interface) {
    throw_new(errors::kIncompatibleClassChange,
              format("Found class {}, but interface was expected", reference.type->java_name()));
  }
  if ((reference.use == kInvokestatic || reference.use == kInvokespecial) &&
      reference.names_interface != is_interface) {
    throw_new(errors::kIncompatibleClassChange, format("Method '{}' must be {}Methodref constant",
                                                       describe_method(reference), is_interface ? "Interface" : ""));
  }
}

void check_static_or_not(const MemberReference& reference, const Method& method) {
  if (method.is(Access::kStatic) == (reference.use == kInvokestatic)) return;
  std::string_view complaint = "Expected instance not static method";
  if (reference.use == kInvokestatic) complaint = "Expected static method";
  if (reference.use == kInvokevirtual) complaint = "Expecting non-static method";
  throw_new(errors::kIncompatibleClassChange, format("{} '{}'", complaint, describe_method(reference)));
}

Method& link_special(const MemberReference& reference, Method& resolved) {
  if (resolved.is_constructor() || is_signature_polymorphic(resolved)) return resolved;
  Class& named = *reference.type;
  Class* from = reference.from;
  if (from == nullptr || from == &named) return select_special(named, resolved);
  if (!named.is_interface()) return select_special(from->is_subtype_of(named) ? *from->super : named, resolved);
  const auto& direct = from->direct_interfaces;
  if (reference.from_method != nullptr && !std::ranges::contains(direct, &named)) {
    throw_new(errors::kIncompatibleClassChange,
              format("Interface method reference: '{}', is in an indirect superinterface of {}",
                     describe_method(reference), from->java_name()));
  }
  return select_special(named, resolved);
}

}  // namespace

Field& link_field(const MemberReference& reference) {
  Field* field = find_field(*reference.type, reference.name, reference.descriptor);
  if (field == nullptr) {
    throw_new(errors::kNoSuchField, format("Class {} does not have member field '{} {}'", reference.type->java_name(),
                                           source_name(reference.descriptor), reference.name));
  }
  if (!is_accessible(reference, *field->holder, field->info->access)) {
    throw_inaccessible(
        *reference.from, *field->holder,
        format("{}field {}.{}", modifier_words(field->info->access), field->holder->java_name(), field->name()));
  }
  const bool wants_static = reference.use == kGetstatic || reference.use == kPutstatic;
  if (field->is(Access::kStatic) != wants_static) {
    throw_new(errors::kIncompatibleClassChange,
              format("Expected {} field {}.{}", wants_static ? "static" : "non-static", reference.type->java_name(),
                     field->name()));
  }
  const bool writes = reference.use == kPutstatic || reference.use == kPutfield;
  if (writes && field->is(Access::kFinal) && reference.from_method != nullptr) check_final_write(reference, *field);
  check_constraints(reference, *field->holder);
  return *field;
}

Method& link_method(const MemberReference& reference) {
  check_kind_of_class(reference);
  Method* method = find_method(*reference.type, reference.name, reference.descriptor);
  // Constructors are not inherited.
  if (method == nullptr || (method->is_constructor() && method->holder != reference.type)) {
    throw_new(errors::kNoSuchMethod, format("'{}'", describe_method(reference)));
  }
  if (!is_accessible(reference, *method->holder, method->info->access)) {
    throw_inaccessible(*reference.from, *method->holder,
                       format("{}{}method '{}'", method->is(Access::kAbstract) ? "abstract " : "",
                              modifier_words(method->info->access), method->describe()));
  }
  if (!is_signature_polymorphic(*method)) check_constraints(reference, *method->holder);
  check_static_or_not(reference, *method);
  return reference.use == kInvokespecial ? link_special(reference, *method) : *method;
}

}  // namespace godwit::vm

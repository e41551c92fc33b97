// RedefineClasses and RetransformClasses. The work is in vm/classes/redefinition.h.
#include "vm/classes/redefinition.h"

#include <algorithm>

#include "jvmti/call.h"
#include "jvmti/events/events.h"
#include "jvmti/events/instruments.h"
#include "jvmti/functions/classes.h"
#include "vm/objects/known.h"

namespace godwit::jvmti {
namespace {

constinit vm::KnownField<vm::Object*> protection_domain{"java/lang/Class", "protectionDomain"};

jvmtiError error_for(vm::RedefinitionError error) {
  using enum vm::RedefinitionError;
  switch (error) {
    case kMalformed: return JVMTI_ERROR_INVALID_CLASS_FORMAT;
    case kUnsupportedVersion: return JVMTI_ERROR_UNSUPPORTED_VERSION;
    case kWrongName: return JVMTI_ERROR_NAMES_DONT_MATCH;
    case kFailsVerification: return JVMTI_ERROR_FAILS_VERIFICATION;
    case kTooManyConstants: return JVMTI_ERROR_OUT_OF_MEMORY;
    case kHierarchy: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED;
    case kClassModifiers: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED;
    case kClassAttribute: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
    case kFields: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED;
    case kMethodAdded: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED;
    case kMethodDeleted: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED;
    case kMethodModifiers: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED;
  }
  return JVMTI_ERROR_INTERNAL;
}

vm::Class& modifiable_class(jclass reference) {
  vm::Class& type = class_from(reference);
  require(is_modifiable(type), JVMTI_ERROR_UNMODIFIABLE_CLASS);
  return type;
}

vm::Redefinition transformed(vm::Class& type, vm::Bytes bytes, bool is_retransformation) {
  vm::Redefinition result{&type, std::make_unique<Arena>(), {}, {}};
  result.bytes = result.arena->copy(bytes);
  const vm::Handle domain(protection_domain.get(type.mirror()));
  transform({type.name, type.loader, domain, *result.arena, result.bytes, result.retransformable_bytes}, &type,
            is_retransformation);
  return result;
}

void carry_out(std::span<vm::Redefinition> redefinitions) {
  try {
    vm::redefine(redefinitions);
  } catch (const vm::RedefinitionError& error) {
    fail(error_for(error));
  }
  const auto is_in_changed_class = [&](const auto& breakpoint) {
    return std::ranges::contains(redefinitions, breakpoint.first->holder, &vm::Redefinition::type);
  };
  std::size_t cleared = 0;
  {
    const Locked locked(settings_lock);
    for (Env* env = Env::first(); env != nullptr; env = env->next)
      cleared += std::erase_if(env->breakpoints, is_in_changed_class);
  }
  if (cleared != 0) rearm_probes();
}

void redefine(Call&, jint count, const jvmtiClassDefinition& first) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<vm::Redefinition> redefinitions;
  for (const jvmtiClassDefinition& each : std::span(&first, count)) {
    vm::Class& type = modifiable_class(each.klass);
    require(each.class_bytes != nullptr, JVMTI_ERROR_NULL_POINTER);
    require(each.class_byte_count > 0, JVMTI_ERROR_INVALID_CLASS_FORMAT);
    redefinitions.push_back(transformed(type, vm::Bytes(each.class_bytes, each.class_byte_count), false));
  }
  carry_out(redefinitions);
}

void retransform(Call&, jint count, const jclass& first) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<vm::Redefinition> redefinitions;
  for (jclass each : std::span(&first, count)) {
    vm::Class& type = modifiable_class(each);
    redefinitions.push_back(transformed(type, type.retransformable_bytes, true));
  }
  carry_out(redefinitions);
}

}  // namespace

void add_redefinition_functions(FunctionTable& table) {
  bind<redefine, When::kLive, Capability::kRedefineClasses>(table.RedefineClasses);
  bind<retransform, When::kLive, Capability::kRetransformClasses>(table.RetransformClasses);
}

}  // namespace godwit::jvmti

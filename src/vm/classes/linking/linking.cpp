// Linking (JVMS 5.4). Tables and layout are made when a class is loaded, so only the checks are left.
//
// It takes no lock: the checks change nothing that a second thread could not equally change, and a class that fails
// them stays loaded and fails them again.
#include "base/options.h"
#include "base/text/format.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loading/constraints.h"
#include "vm/classes/messages.h"
#include "vm/classes/recursion.h"
#include "vm/classes/resolution.h"
#include "vm/verifier/verifier.h"

namespace godwit::vm {
namespace {

void constrain_override(const Class& type, const Method& selected, const Method& inherited) {
  const Class& holder = *selected.holder;
  const Class& parent = *inherited.holder;
  const auto disputed = impose_constraints(selected.descriptor(), *holder.loader, *parent.loader);
  if (!disputed) return;
  throw_new(
      errors::kLinkage,
      format("loader constraint violation for class {}: when selecting overriding method '{}' the class loader {} "
             "of the selected method's type {} and the class loader {} for its super type {} have different Class "
             "objects for the type {} used in the signature ({}; {})",
             type.java_name(), selected.describe(), holder.loader->label(), holder.java_name(), parent.loader->label(),
             parent.java_name(), *disputed, describe_lineage(holder), describe_lineage(parent)));
}

void constrain_overrides(Class& type) {
  for (std::uint32_t slot = 0; slot < type.super->vtable_length; ++slot) {
    if (type.vtable()[slot]->holder == &type)
      constrain_override(type, *type.vtable()[slot], *type.super->vtable()[slot]);
  }
  for (const ItableEntry* entry = type.itable; entry->interface != nullptr; ++entry) {
    for (Method& method : entry->interface->methods) {
      if (method.dispatch != Dispatch::kInterface || !needs_constraints(method.descriptor())) continue;
      if (const Method* selected = select_method_or_null(type, method)) constrain_override(type, *selected, method);
    }
  }
}

}  // namespace

void link(Class& type) {
  if (type.state.load(std::memory_order_acquire) != ClassState::kLoaded) return;
  check_recursion_depth();
  if (type.super != nullptr) link(*type.super);
  for (Class* interface : type.direct_interfaces) link(*interface);

  const bool is_boot = type.loader->is_boot();
  if (is_boot ? options().verify_boot_classes : options().verify_other_classes) verify(type);
  if (!is_boot && !type.is_interface()) constrain_overrides(type);

  finish_linking(type);
}

}  // namespace godwit::vm

#include "classlib/system/builtins.h"

#include "classlib/foreign/foreign.h"
#include "classlib/routines/routines.h"
#include "classlib/system/registration.h"

namespace godwit::classlib {

void register_builtins(std::string_view class_name, std::initializer_list<NamedBuiltin> builtins) {
  for (const auto& [name, body] : builtins) vm::register_builtin(class_name, name, {}, body);
}

Word do_nothing(vm::Method& /*method*/, const Word* /*arguments*/) { return 0; }

void register_system_builtins() {
  register_copying();
  register_array_routines();
  register_checksums();
  register_math();
  register_thread_builtins();
  register_runtime_builtins();
  register_unsafe_builtins();
  register_downcalls();
  register_upcalls();
  register_archive_hooks();
  register_absent_features();
}

}  // namespace godwit::classlib

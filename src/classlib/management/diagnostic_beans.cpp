// HotSpotDiagnosticMXBean's flags, which are read-only here, and the bean that runs jcmd's commands.
#include <algorithm>

#include "classlib/dumps/heap_dump.h"
#include "classlib/management/beans.h"
#include "classlib/reflection/objects.h"
#include "classlib/service/about_vm.h"
#include "classlib/system/registration.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/diagnostic_commands.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

using vm::Handle;
using vm::kBuiltin;
using vm::KnownMethod;
using vm::Object;

constexpr std::string_view kFlag = "com/sun/management/internal/Flag";
constexpr std::string_view kCommandInfo = "com/sun/management/internal/DiagnosticCommandInfo";

Object* make_flag(const Flag& flag) {
  static constinit KnownMethod new_flag{
      kFlag, "<init>", "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V"};
  static constinit KnownMethod box_boolean{"java/lang/Boolean", "valueOf", "(Z)Ljava/lang/Boolean;"};
  static constinit KnownMethod box_long{"java/lang/Long", "valueOf", "(J)Ljava/lang/Long;"};
  static constinit KnownMethod origin_named{"com/sun/management/VMOption$Origin", "valueOf",
                                            "(Ljava/lang/String;)Lcom/sun/management/VMOption$Origin;"};
  const bool* is_on = std::get_if<bool>(&flag.value);
  const Handle value =
      is_on != nullptr ? box_boolean.call<Handle>(*is_on) : box_long.call<Handle>(std::get<std::int64_t>(flag.value));
  const auto origin = origin_named.call<Handle>(make_text(flag.is_on_command_line() ? "VM_CREATION" : "DEFAULT"));
  return new_flag.construct(make_text(flag.name), value, false, true, origin).get();
}

std::int32_t flag_count() { return static_cast<std::int32_t>(flags().size()); }

/// The library asks for one by name, or for all.
std::int32_t fill_flags(Handle names, Handle results) {
  std::vector<Flag> wanted = flags();
  if (names) {
    const std::string name = vm::utf8_of(names.array()->elements<gc::Slot>()[0].load());
    std::erase_if(wanted, [&](const Flag& flag) { return flag.name != name; });
  }
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    Object* flag = make_flag(wanted[index]);
    results.array()->elements<gc::Slot>()[index].store(flag);
  }
  return static_cast<std::int32_t>(wanted.size());
}

void write_heap_dump(Object* /*bean*/, Object* file, bool collects) {
  const std::string path = vm::to_standard_utf8(vm::utf8_of(vm::require_non_null(file)));
  if (collects) vm::heap().collect();
  try {
    dump_heap(path, false);
  } catch (const std::runtime_error& error) {
    vm::throw_new({"java/io/IOException"}, vm::from_standard_utf8(error.what()));
  }
}

Object* command_names() {
  return map_to_array(vm::known::string_class, vm::all_commands(),
                      [](const vm::DiagnosticCommand& command) { return vm::make_string(command.name); });
}

/// The library asks about the same commands in the same order. The further lines of a summary tell of arguments, and an
/// operation takes any exactly if its list of them is not empty.
Object* command_infos() {
  static constinit vm::KnownClass info_class{kCommandInfo};
  static constinit KnownMethod new_info{kCommandInfo, "<init>",
                                        "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZLjava/util/List;)V"};
  static constinit KnownMethod new_argument{
      "com/sun/management/internal/DiagnosticCommandArgumentInfo", "<init>",
      "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZZZI)V"};
  static constinit KnownMethod new_list{"java/util/ArrayList", "<init>", "()V"};
  static constinit KnownMethod add{"java/util/ArrayList", "add", "(Ljava/lang/Object;)Z"};
  return map_to_array(info_class, vm::all_commands(), [](const vm::DiagnosticCommand& command) {
    const std::size_t end = std::min(command.summary.find('\n'), command.summary.size());
    const Handle arguments = new_list.construct();
    if (end != command.summary.size()) {
      add.call(arguments, new_argument.construct(make_text("arguments"), make_text(command.summary.substr(end + 1)),
                                                 make_text("STRING SET"), nullptr, false, false, true, 0));
    }
    return new_info
        .construct(make_text(command.name), make_text(command.summary.substr(0, end)), make_text("Unknown"), true,
                   arguments)
        .get();
  });
}

Object* execute_command(Object* /*bean*/, Object* line) {
  try {
    return make_text(vm::run_command(vm::to_standard_utf8(vm::utf8_of(line)))).get();
  } catch (const std::runtime_error& error) {
    vm::throw_new(vm::errors::kIllegalArgument, vm::from_standard_utf8(error.what()));
  }
}

}  // namespace

void register_diagnostic_beans() {
  register_builtins(kFlag, {{"initialize", do_nothing}, {"getInternalFlagCount", kBuiltin<flag_count>}});
  vm::register_builtin(kFlag, "getFlags", "([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I",
                       kBuiltin<fill_flags>);
  register_builtins("com/sun/management/internal/HotSpotDiagnostic", {{"dumpHeap0", kBuiltin<write_heap_dump>}});
  register_builtins("com/sun/management/internal/DiagnosticCommandImpl",
                    {
                        {"setNotificationEnabled", do_nothing},  // The set of commands never changes.
                        {"getDiagnosticCommands", kBuiltin<command_names>},
                        {"getDiagnosticCommandInfo", kBuiltin<command_infos>},
                        {"executeDiagnosticCommand", kBuiltin<execute_command>},
                    });
}

}  // namespace godwit::classlib

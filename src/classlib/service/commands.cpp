#include "classlib/service/commands.h"

#include <fcntl.h>

#include <algorithm>

#include "base/descriptor.h"
#include "base/hash_map.h"
#include "base/options.h"
#include "base/text/format.h"
#include "classlib/dumps/heap_dump.h"
#include "classlib/dumps/thread_dump.h"
#include "classlib/service/about_vm.h"
#include "classlib/service/command_arguments.h"
#include "vm/classes/module.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/diagnostic_commands.h"
#include "vm/objects/allocation.h"
#include "vm/objects/heap_walk.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"
#include "vm/threads/safepoint.h"

namespace godwit::classlib {
namespace {

using vm::KnownMethod;
using vm::Object;

std::string print_threads(std::string_view text) {
  Arguments arguments(text);
  const bool with_synchronizers = arguments.take_switch("-l");
  arguments.take_switch("-e");
  arguments.finish();
  return thread_dump(with_synchronizers);
}

// The heap.

std::string collect() {
  vm::heap().collect();
  return "";
}

std::string run_finalizers() {
  KnownMethod("java/lang/System", "runFinalization", "()V").call();
  return "";
}

std::string describe_heap() {
  const gc::Heap& heap = vm::heap();
  return format("Godwit heap   used {}K, committed {}K, max {}K\n", heap.used() / kKiB, heap.committed() / kKiB,
                heap.max_size() / kKiB);
}

std::string write_heap_dump(std::string_view text) {
  Arguments arguments(text);
  const bool overwrites = arguments.take_switch("-overwrite");
  const bool collects = !arguments.take_switch("-all");
  const std::string path = arguments.take_next("filename");
  arguments.finish();
  if (collects) vm::heap().collect();
  return dump_heap(path, overwrites);
}

std::string name_with_module(const vm::Class& type) {
  const vm::Module& module = vm::module_of(type);
  std::string name = vm::to_standard_utf8(type.java_name());
  if (!module.is_named()) return name;
  return format("{} ({}{}{})", name, module.name, module.version.empty() ? "" : "@", module.version);
}

std::string class_histogram(std::string_view text) {
  struct Row {
    std::string name{};
    std::uint64_t instances = 0;
    std::uint64_t bytes = 0;
  };
  Arguments arguments(text);
  const bool collects = !arguments.take_switch("-all");
  arguments.finish();
  if (collects) vm::heap().collect();

  HashMap<const vm::Class*, Row, PointerHash> by_class;
  vm::pause_all([&] {
    vm::for_each_reachable_object([&](Object* object) {
      Row& row = by_class[&vm::Class::of(object)];
      if (row.instances++ == 0) row.name = name_with_module(vm::Class::of(object));
      row.bytes += object->size();
    });
  });
  std::vector<Row> rows;
  for (const auto& [type, row] : by_class) rows.push_back(row);
  std::ranges::sort(rows, std::greater{}, &Row::bytes);

  std::string table = format(" num     #instances         #bytes  class name (module)\n{:-<55}\n", "");
  Row total;
  for (const Row& row : rows) {
    table += format("{:4}: {:13} {:14}  {}\n", &row - rows.data() + 1, row.instances, row.bytes, row.name);
    total.instances += row.instances;
    total.bytes += row.bytes;
  }
  return table + format("Total {:13} {:14}\n", total.instances, total.bytes);
}

// The VM.

std::string version() {
  Object* release = vm::KnownField<Object*>("java/lang/VersionProps", "VERSION_NUMBER").get(nullptr);
  return format("Godwit version {}\nJDK {}\n", launch_property("java.vm.version"), vm::utf8_of(release));
}

std::string uptime(std::string_view text) {
  Arguments arguments(text);
  const std::string date = arguments.take_switch("-date") ? local_time_text() + ": " : "";
  arguments.finish();
  return format("{}{:.3f} s\n", date, static_cast<double>(monotonic_now() - start_time()) / kNanosPerSecond);
}

std::string command_line() {
  const std::string launcher = launch_property("sun.java.launcher");
  return format("VM Arguments:\n{}java_command: {}\njava_class_path (initial): {}\nLauncher Type: {}\n",
                options().arguments.empty() ? "" : format("jvm_args: {}\n", vm_arguments()),
                launch_property("sun.java.command"), launch_property("java.class.path"),
                launcher.empty() ? "generic" : launcher);
}

std::string list_flags(std::string_view text) {
  Arguments arguments(text);
  const char separator = arguments.take_switch("-all") ? '\n' : ' ';
  arguments.finish();
  std::string list;
  for (const Flag& flag : flags()) list += flag.as_option() + separator;
  return list + '\n';
}

std::string system_properties() {
  return text_in(KnownMethod("jdk/internal/vm/VMSupport", "serializePropertiesToByteArray", "()[B").call<Object*>());
}

std::string mappings() {
  const Descriptor file(open("/proc/self/maps", O_RDONLY | O_CLOEXEC));
  std::string text = "Dynamic libraries:\n";
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = read(file.get(), buffer.data(), buffer.size())) > 0;) text.append(buffer.data(), size);
  return text;
}

constexpr vm::DiagnosticCommand kCommands[] = {
    {"Thread.print",
     "Prints the stack of each platform thread, and any deadlock.\n-l  with the locks of java.util.concurrent",
     print_threads},
    {"GC.run", "Collects the whole heap.", without_arguments<collect>},
    {"GC.run_finalization", "Calls System.runFinalization.", without_arguments<run_finalizers>},
    {"GC.heap_info", "Prints the heap's size.", without_arguments<describe_heap>},
    {"GC.class_histogram", "Counts the reachable objects of each class, in a pause.\n-all  without collecting first",
     class_histogram},
    {"GC.heap_dump", "Writes the reachable objects to an HPROF file, in a pause.\n[-all] [-overwrite] <file>",
     write_heap_dump},
    {"VM.version", "Prints the versions of Godwit and of the class library.", without_arguments<version>},
    {"VM.uptime", "Prints the time since the VM started.\n-date  with the present time", uptime},
    {"VM.command_line", "Prints the options and arguments of the VM.", without_arguments<command_line>},
    {"VM.flags", "Prints those of HotSpot's flags that have a meaning here.\n-all  one on each line", list_flags},
    {"VM.system_properties", "Prints the system properties.", without_arguments<system_properties>},
    {"VM.dynlibs", "Prints the mappings of the process.", without_arguments<mappings>},
};

}  // namespace

void register_commands() {
  for (const vm::DiagnosticCommand& command : kCommands) vm::register_command(command);
}

std::string text_in(Object* bytes) {
  const std::span<const char> elements = static_cast<vm::Array*>(bytes)->elements<char>();
  return {elements.begin(), elements.end()};
}

}  // namespace godwit::classlib

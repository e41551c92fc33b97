#include "classlib/reflection/stack_trace.h"

#include "classlib/jni/entry.h"
#include "classlib/reflection/classes.h"
#include "classlib/reflection/objects.h"
#include "vm/classes/module.h"
#include "vm/objects/allocation.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

using vm::KnownField;
using vm::Object;

constexpr std::string_view kElement = "java/lang/StackTraceElement";

constinit vm::KnownClass element_class{kElement};
constinit KnownField<Object*> element_mirror{kElement, "declaringClassObject"};
constinit KnownField<Object*> element_loader_name{kElement, "classLoaderName"};
constinit KnownField<Object*> element_module_name{kElement, "moduleName"};
constinit KnownField<Object*> element_module_version{kElement, "moduleVersion"};
constinit KnownField<Object*> element_class_name{kElement, "declaringClass"};
constinit KnownField<Object*> element_method_name{kElement, "methodName"};
constinit KnownField<Object*> element_file_name{kElement, "fileName"};
constinit KnownField<std::int32_t> element_line{kElement, "lineNumber"};
constinit KnownField<Object*> loader_name{"java/lang/ClassLoader", "name"};

}  // namespace

void describe_frame(vm::Handle element, vm::TraceEntry entry) {
  const auto set = [&](KnownField<Object*>& field, Object* value) { field.set(element.get(), value); };
  const vm::Class& holder = *entry.method->holder;
  set(element_mirror, holder.mirror());
  set(element_class_name, name_string_of(holder));
  set(element_method_name, vm::intern(entry.method->name()));
  set(element_file_name, intern_constant(holder, holder.file->source_file));
  element_line.set(element.get(), entry.method->line_at(entry.bci));
  if (Object* loader = holder.loader->object()) set(element_loader_name, loader_name.get(loader));
  const vm::Module& module = vm::module_of(holder);
  if (!module.name.empty()) set(element_module_name, vm::intern(module.name));
  if (!module.version.empty()) set(element_module_version, vm::intern(module.version));
}

Object* make_stack_trace_elements(std::span<const vm::TraceEntry> entries) {
  return map_to_array(element_class, entries, [](vm::TraceEntry entry) {
    const vm::Handle element(vm::allocate_instance(element_class.initialized()));
    describe_frame(element, entry);
    return element.get();
  });
}

vm::Handle finished_stack_trace(std::span<const vm::TraceEntry> entries) {
  static constinit vm::KnownMethod finish{kElement, "of",
                                          "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;"};
  return finish.call<vm::Handle>(vm::Handle(make_stack_trace_elements(entries)));
}

GW_EXPORT void JVM_FillInStackTrace(JNIEnv*, jobject throwable) {
  enter_vm([&] { vm::fill_in_stack_trace(handle_of(throwable)); });
}

GW_EXPORT void JVM_InitStackTraceElementArray(JNIEnv*, jobjectArray array, jobject backtrace, jint /*depth*/) {
  enter_vm([&] {
    const std::vector<vm::TraceEntry> entries = vm::entries_of(vm::require_non_null(object_of(backtrace)));
    const vm::Handle elements = handle_of(array);
    if (std::cmp_not_equal(entries.size(), elements.array()->length)) vm::throw_new(vm::errors::kArrayIndex);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const vm::HandleScope scope;
      describe_frame(vm::Handle(elements.array()->elements<gc::Slot>()[i].load()), entries[i]);
    }
  });
}

}  // namespace godwit::classlib

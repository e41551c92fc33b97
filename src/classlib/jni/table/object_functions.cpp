// JNI's functions on any object, on monitors and on direct buffers.
#include "classlib/jni/functions.h"
#include "classlib/reflection/objects.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"
#include "vm/threads/monitors/monitors.h"

namespace godwit::classlib {
namespace {

constinit vm::KnownClass virtual_thread_class{"java/lang/BaseVirtualThread"};
constinit vm::KnownClass direct_buffer_class{"sun/nio/ch/DirectBuffer"};

bool is_a(jobject object, vm::KnownClass& known) {
  const vm::Class& type = known.get();
  return vm::is_instance(object_of(object), type);
}

jobject allocate_object(JNIEnv*, jclass reference) {
  return enter_vm([&] {
    vm::Class& type = class_of(reference);
    vm::prepare_to_instantiate(type, /*reflective=*/true);
    return vm::allocate_instance(type);
  });
}

jclass class_of_object(JNIEnv*, jobject object) {
  return enter_vm([&] { return vm::Class::of(vm::require_non_null(object_of(object))).mirror(); });
}

/// Unlike with `instanceof`, null is an instance of everything.
jboolean is_instance_of(JNIEnv*, jobject reference, jclass type) {
  return enter_vm([&] {
    const vm::Object* object = object_of(reference);
    return static_cast<jboolean>(object == nullptr || vm::is_instance(object, class_of(type)));
  });
}

jboolean is_virtual_thread(JNIEnv*, jobject thread) {
  return enter_vm([&] { return static_cast<jboolean>(is_a(thread, virtual_thread_class)); });
}

jint enter_monitor(JNIEnv*, jobject object) {
  return enter_vm_for_status([&] { vm::monitor_enter(vm::Handle(vm::require_non_null(object_of(object)))); });
}

jint exit_monitor(JNIEnv*, jobject object) {
  return enter_vm_for_status([&] {
    if (!vm::monitor_exit(vm::require_non_null(object_of(object)))) {
      vm::throw_new(vm::errors::kIllegalMonitorState, "current thread is not owner");
    }
  });
}

jobject new_direct_buffer(JNIEnv*, void* address, jlong capacity) {
  return enter_vm([&] { return make_direct_buffer(address, capacity); });
}

void* address_of_buffer(JNIEnv*, jobject buffer) {
  return enter_vm([&] { return is_a(buffer, direct_buffer_class) ? memory_of(object_of(buffer)).data() : nullptr; });
}

jlong capacity_of_buffer(JNIEnv*, jobject buffer) {
  return enter_vm([&] { return is_a(buffer, direct_buffer_class) ? std::ssize(memory_of(object_of(buffer))) : -1; });
}

}  // namespace

void add_object_functions(FunctionTable& table) {
  table.AllocObject = allocate_object;
  table.GetObjectClass = class_of_object;
  table.IsInstanceOf = is_instance_of;
  table.IsVirtualThread = is_virtual_thread;
  table.MonitorEnter = enter_monitor;
  table.MonitorExit = exit_monitor;
  table.NewDirectByteBuffer = new_direct_buffer;
  table.GetDirectBufferAddress = address_of_buffer;
  table.GetDirectBufferCapacity = capacity_of_buffer;
}

}  // namespace godwit::classlib

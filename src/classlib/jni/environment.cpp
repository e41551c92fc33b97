#include "classlib/jni/environment.h"

#include "classlib/jni/functions.h"
#include "vm/objects/allocation.h"

namespace godwit::classlib {
namespace {

using vm::Object;

enum class Kind : std::uint8_t { kLocal, kGlobal, kWeak, kHolder };

constexpr Address kKindMask = Environment::kKindMask;

/// As on HotSpot, which refuses to promise more.
constexpr jint kMaxLocalCapacity = 65536;

Kind kind_of(jobject reference) { return static_cast<Kind>(address_of(reference) & kKindMask); }

gc::Slot& root_of(jobject reference) { return *pointer_to<gc::Slot>(address_of(reference) & ~kKindMask); }

gc::RootStore& store_for(Kind kind) {
  return kind == Kind::kWeak ? vm::heap().weak_roots() : vm::heap().native_roots();
}

template <Kind kKind>
jobject new_root_reference(JNIEnv*, jobject reference) {
  const RunningScope running;
  Object* object = object_of(reference);
  if (object == nullptr) return nullptr;
  return pointer_to<_jobject>(address_of(store_for(kKind).allocate(object)) | static_cast<Address>(kKind));
}

template <Kind kKind>
void delete_root_reference(JNIEnv*, jobject reference) {
  if (kind_of(reference) != kKind) return;
  const RunningScope running;
  store_for(kKind).release(&root_of(reference));
}

void delete_local_reference(JNIEnv*, jobject reference) {
  if (reference == nullptr || kind_of(reference) != Kind::kLocal) return;
  const RunningScope running;
  Environment::current().delete_local(reference);
}

/// Asking whether a weak reference has been cleared must not be what keeps its object alive.
jboolean is_same_object(JNIEnv*, jobject first, jobject second) {
  const RunningScope running;
  const auto peek = [](jobject reference) {
    return kind_of(reference) == Kind::kWeak ? root_of(reference).peek_weak(gc::Strength::kPhantom)
                                             : object_of(reference);
  };
  return static_cast<jboolean>(peek(first) == peek(second));
}

jobjectRefType reference_type(JNIEnv*, jobject reference) {
  switch (kind_of(reference)) {
    case Kind::kLocal: return reference == nullptr ? JNIInvalidRefType : JNILocalRefType;
    case Kind::kHolder: return JNILocalRefType;
    case Kind::kGlobal: return JNIGlobalRefType;
    case Kind::kWeak: return JNIWeakGlobalRefType;
  }
  return JNIInvalidRefType;
}

/// The stack grows as it is used, so there is nothing to set aside.
jint ensure_local_capacity(JNIEnv*, jint capacity) {
  return capacity >= 0 && capacity <= kMaxLocalCapacity ? JNI_OK : JNI_ERR;
}

jint push_local_frame(JNIEnv* env, jint capacity) {
  if (ensure_local_capacity(env, capacity) != JNI_OK) return JNI_ERR;
  const RunningScope running;
  Environment::current().push_frame();
  return JNI_OK;
}

jobject pop_local_frame(JNIEnv*, jobject result) {
  const RunningScope running;
  Object* kept = object_of(result);
  Environment::current().pop_frame();
  return new_local_reference(kept);
}

}  // namespace

Environment::Environment(vm::Thread& thread) : JNIEnv{&function_table()}, thread_(thread) {}

void Environment::create(vm::Thread& thread) { thread.jni_state = std::make_shared<Environment>(thread); }

jobject Environment::new_local(Object* object) {
  if (object == nullptr || !can_reuse_cell()) return push_local(object);
  const auto position = deleted_.top();
  deleted_.pop();
  thread_.handles.cell_at(position) = object;
  return local_at(position);
}

void Environment::delete_local(jobject reference) {
  // A cell in use is never null. Libraries do delete a reference twice, or after its frame has gone.
  const auto position = position_of(reference);
  if (position >= thread_.handles.mark() || thread_.handles.cell_at(position) == nullptr) return;
  thread_.handles.cell_at(position) = nullptr;
  deleted_.push(position);
  frame_.is_used = true;
}

void Environment::push_frame() {
  outer_frames_.push_back(std::exchange(frame_, next_frame(thread_, frame_.depth + 1)));
}

void Environment::pop_frame() {
  if (frame_.depth == 0) return;
  forget_deleted_cells();
  return_to(thread_, outer_frames_.back());
  outer_frames_.pop_back();
}

void Environment::forget_deleted_cells() {
  while (can_reuse_cell()) deleted_.pop();
}

void Environment::undo_use() {
  while (frame_.depth != 0) pop_frame();
  forget_deleted_cells();
  frame_.is_used = false;
}

JNIEnv* current_env() { return &Environment::current(); }

Object* object_of(jobject reference) {
  if (reference == nullptr) return nullptr;
  switch (kind_of(reference)) {
    case Kind::kLocal: return vm::Thread::current().handles.cell_at(Environment::position_of(reference));
    case Kind::kHolder:
    case Kind::kGlobal: return root_of(reference).load();
    default: return root_of(reference).load_weak(gc::Strength::kPhantom);
  }
}

vm::Handle handle_of(jobject reference) { return vm::Handle(object_of(reference)); }

vm::Class& class_of(jclass reference) { return vm::Class::from_mirror(vm::require_non_null(object_of(reference))); }

jobject new_local_reference(Object* object) { return Environment::current().new_local(object); }

void add_reference_functions(FunctionTable& table) {
  table.NewLocalRef = [](JNIEnv*, jobject reference) -> jobject {
    return enter_vm([&] { return object_of(reference); });
  };
  table.DeleteLocalRef = delete_local_reference;
  table.NewGlobalRef = new_root_reference<Kind::kGlobal>;
  table.DeleteGlobalRef = delete_root_reference<Kind::kGlobal>;
  table.NewWeakGlobalRef = new_root_reference<Kind::kWeak>;
  table.DeleteWeakGlobalRef = delete_root_reference<Kind::kWeak>;
  table.IsSameObject = is_same_object;
  table.GetObjectRefType = reference_type;
  table.EnsureLocalCapacity = ensure_local_capacity;
  table.PushLocalFrame = push_local_frame;
  table.PopLocalFrame = pop_local_frame;
}

}  // namespace godwit::classlib

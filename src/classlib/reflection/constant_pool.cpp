// The natives of jdk.internal.reflect.ConstantPool, through which the class library reads annotations.
//
// Each is passed the ConstantPool and then its field `constantPoolOop`, where we keep the class's mirror.
#include "classlib/jni/entry.h"
#include "classlib/reflection/members.h"
#include "classlib/reflection/objects.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/objects/allocation.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

using vm::Class;
using vm::Object;
using vm::PoolIndex;
using vm::Tag;

constexpr vm::ErrorName kRuntime{"java/lang/RuntimeException"};

constexpr std::initializer_list<Tag> kMethodTags{Tag::kMethodRef, Tag::kInterfaceMethodRef};
constexpr std::initializer_list<Tag> kMemberTags{Tag::kFieldRef, Tag::kMethodRef, Tag::kInterfaceMethodRef};

constinit vm::KnownClass pool_class{"jdk/internal/reflect/ConstantPool"};
constinit vm::KnownField<Object*> pool_owner{"jdk/internal/reflect/ConstantPool", "constantPoolOop"};

/// `enter_vm` for a function of a class and an index at which it has one of these tags.
template <typename Read>
auto read_constant(jclass owner, jint index, std::initializer_list<Tag> tags, Read read) {
  return enter_vm([&] {
    Class& type = class_of(owner);
    return read(type, checked_index(type, index, tags));
  });
}

template <typename Number>
Number number_at(Class& type, PoolIndex index) {
  return vm::from_word<Number>(type.file->pool.entries[index].bits);
}

/// Null if `kLoads` is false and the class has not been loaded.
template <bool kLoads>
Class* class_at(Class& type, PoolIndex index) {
  if (kLoads) return &vm::resolve_class(type, index);
  Class* resolved = vm::resolved_class_or_null(type, index);
  return resolved != nullptr ? resolved : type.loader->find_loaded(type.file->pool.text_of(index));
}

template <bool kLoads>
Object* mirror_at(Class& type, PoolIndex index) {
  const Class* found = class_at<kLoads>(type, index);
  return found == nullptr ? nullptr : found->mirror();
}

template <bool kLoads>
Object* member_at(Class& type, PoolIndex index) {
  const vm::ConstantPool& pool = type.file->pool;
  Class* holder = class_at<kLoads>(type, pool.class_of(index));
  if (holder == nullptr) return nullptr;
  const auto [name, descriptor] = pool.name_and_type_of(index);
  if (pool.tag(index) == Tag::kFieldRef) {
    if (vm::Field* field = vm::find_field(*holder, name, descriptor)) return make_field(*field);
    vm::throw_new(kRuntime, "Unable to look up field in target class");
  }
  if (vm::Method* method = vm::find_method(*holder, name, descriptor)) return make_executable(*method);
  vm::throw_new(kRuntime, "Unable to look up method in target class");
}

Object* make_string_array(std::initializer_list<std::string_view> texts) {
  return map_to_array(vm::known::string_class, std::span(texts),
                      [](std::string_view text) { return vm::make_string(text); });
}

}  // namespace

GW_EXPORT jobject JVM_GetClassConstantPool(JNIEnv*, jclass owner) {
  return enter_vm([&]() -> Object* {
    if (class_of(owner).file == nullptr) return nullptr;
    Object* pool = vm::allocate_instance(pool_class.initialized());
    pool_owner.set(pool, object_of(owner));
    return pool;
  });
}

GW_EXPORT jint JVM_ConstantPoolGetSize(JNIEnv*, jobject, jclass owner) {
  return enter_vm([&] { return static_cast<jint>(class_of(owner).file->pool.entries.size()); });
}

GW_EXPORT jbyte JVM_ConstantPoolGetTagAt(JNIEnv*, jobject, jclass owner, jint index) {
  return enter_vm([&] {
    const Class& type = class_of(owner);
    const Tag tag = type.file->pool.tag(index);
    checked_index(type, index, {tag});
    return static_cast<jbyte>(tag);
  });
}

GW_EXPORT jint JVM_ConstantPoolGetIntAt(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, {Tag::kInteger}, number_at<jint>);
}

GW_EXPORT jlong JVM_ConstantPoolGetLongAt(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, {Tag::kLong}, number_at<jlong>);
}

GW_EXPORT jfloat JVM_ConstantPoolGetFloatAt(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, {Tag::kFloat}, number_at<jfloat>);
}

GW_EXPORT jdouble JVM_ConstantPoolGetDoubleAt(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, {Tag::kDouble}, number_at<jdouble>);
}

GW_EXPORT jstring JVM_ConstantPoolGetUTF8At(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, {Tag::kUtf8},
                       [](Class& type, PoolIndex at) { return vm::make_string(type.file->pool.utf8(at)); });
}

GW_EXPORT jstring JVM_ConstantPoolGetStringAt(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, {Tag::kString},
                       [](Class& type, PoolIndex at) { return vm::resolve_constant(type, at).load(); });
}

GW_EXPORT jclass JVM_ConstantPoolGetClassAt(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, {Tag::kClass}, mirror_at<true>);
}

GW_EXPORT jclass JVM_ConstantPoolGetClassAtIfLoaded(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, {Tag::kClass}, mirror_at<false>);
}

GW_EXPORT jobject JVM_ConstantPoolGetMethodAt(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, kMethodTags, member_at<true>);
}

GW_EXPORT jobject JVM_ConstantPoolGetMethodAtIfLoaded(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, kMethodTags, member_at<false>);
}

GW_EXPORT jobject JVM_ConstantPoolGetFieldAt(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, {Tag::kFieldRef}, member_at<true>);
}

GW_EXPORT jobject JVM_ConstantPoolGetFieldAtIfLoaded(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, {Tag::kFieldRef}, member_at<false>);
}

GW_EXPORT jint JVM_ConstantPoolGetClassRefIndexAt(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, kMemberTags,
                       [](Class& type, PoolIndex at) { return type.file->pool.class_of(at); });
}

GW_EXPORT jint JVM_ConstantPoolGetNameAndTypeRefIndexAt(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, {Tag::kFieldRef, Tag::kMethodRef, Tag::kInterfaceMethodRef, Tag::kInvokeDynamic},
                       [](Class& type, PoolIndex at) { return type.file->pool.entries[at].second; });
}

GW_EXPORT jobjectArray JVM_ConstantPoolGetMemberRefInfoAt(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, kMemberTags, [](Class& type, PoolIndex at) {
    const vm::ConstantPool& pool = type.file->pool;
    const auto [name, descriptor] = pool.name_and_type_of(at);
    return make_string_array({pool.text_of(pool.class_of(at)), name, descriptor});
  });
}

GW_EXPORT jobjectArray JVM_ConstantPoolGetNameAndTypeRefInfoAt(JNIEnv*, jobject, jclass owner, jint index) {
  return read_constant(owner, index, {Tag::kNameAndType}, [](Class& type, PoolIndex at) {
    const vm::ConstantPool& pool = type.file->pool;
    return make_string_array({pool.utf8(pool.entries[at].first), pool.utf8(pool.entries[at].second)});
  });
}

}  // namespace godwit::classlib

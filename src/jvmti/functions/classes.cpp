#include "jvmti/functions/classes.h"

#include <algorithm>

#include "jvmti/call.h"
#include "vm/objects/known.h"

namespace godwit::jvmti {
namespace {

using vm::Class;
using vm::ClassState;
using vm::Handle;

constinit vm::KnownClass loader_class{"java/lang/ClassLoader"};

void add_mirror(std::vector<Handle>& mirrors, const Class& type) {
  // A class has no mirror while it is being made, and is counted only if its definition succeeds.
  if (type.mirror_slot == nullptr || (type.file != nullptr && !type.is_counted) || type.is_primitive()) return;
  if (vm::Object* mirror = type.mirror_slot->load_weak(gc::Strength::kPhantom)) mirrors.emplace_back(mirror);
}

void get_loaded_classes(Call& call, jint& count, jclass*& classes) { call.give_all(loaded_classes(), count, classes); }

/// An array class is initiated by whatever initiated its element, and one of primitives by every loader.
void get_loader_classes(Call& call, Handle java_loader, jint& count, jclass*& classes) {
  vm::Loader& loader = loader_from(java_loader);
  std::vector<Handle> mirrors = loaded_classes();
  std::erase_if(mirrors, [&](Handle mirror) {
    const Class& element = Class::from_mirror(mirror.get()).element();
    return !element.is_primitive() && loader.find_loaded(element.name) != &element;
  });
  call.give_all(mirrors, count, classes);
}

std::string signature_of(const Class& type) {
  if (type.is_primitive()) return {vm::letter_of(type.type)};
  std::string signature = type.is_array() ? std::string(type.name) : "L" + std::string(type.name) + ";";
  if (type.element().is_hidden) signature[signature.rfind('+')] = '.';
  return signature;
}

void get_signature(Call& call, Class& type, char** signature, char** generic) {
  if (signature != nullptr) *signature = call.copy(signature_of(type));
  if (generic == nullptr) return;
  const vm::PoolIndex index = type.file == nullptr ? 0 : type.file->reflection->signature;
  *generic = index == 0 ? nullptr : call.copy(type.file->pool.utf8(index));
}

void get_status(Call&, Class& type, jint& status) {
  const ClassState state = type.state;
  if (type.file == nullptr) {
    status = type.is_array() ? JVMTI_CLASS_STATUS_ARRAY : JVMTI_CLASS_STATUS_PRIMITIVE;
    return;
  }
  status = state == ClassState::kLoaded ? 0 : JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED;
  if (state == ClassState::kInitialized) status |= JVMTI_CLASS_STATUS_INITIALIZED;
  if (state == ClassState::kFailed) status |= JVMTI_CLASS_STATUS_ERROR;
}

const vm::ClassFile& file_for(const Class& type) {
  require(type.file != nullptr, JVMTI_ERROR_ABSENT_INFORMATION);
  return *type.file;
}

void get_source_file(Call& call, Class& type, char*& name) {
  require(file_for(type).source_file != 0, JVMTI_ERROR_ABSENT_INFORMATION);
  name = call.copy(type.file->pool.utf8(type.file->source_file));
}

void get_debug_extension(Call& call, Class& type, char*& text) {
  const vm::Bytes bytes = file_for(type).source_debug_extension;
  require(bytes.data() != nullptr, JVMTI_ERROR_ABSENT_INFORMATION);
  text = call.copy({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void get_version(Call&, Class& type, jint& minor, jint& major) {
  minor = file_for(type).minor_version;
  major = type.file->major_version;
}

/// Of what follows the tag.
std::size_t size_of_constant(vm::Bytes constant) {
  using enum vm::Tag;
  switch (static_cast<vm::Tag>(constant[0])) {
    case kUtf8: return 2 + (constant[1] << 8U | constant[2]);
    case kLong:
    case kDouble: return 8;
    case kMethodHandle: return 3;
    case kClass:
    case kString:
    case kMethodType: return 2;
    default: return 4;
  }
}

/// From the newest version of the file, to which the methods' bytecode refers.
void get_constant_pool(Call& call, Class& type, jint& count, jint& size, unsigned char*& bytes) {
  constexpr std::size_t kCountOffset = 8;
  const vm::Bytes file = file_for(type).bytes;
  const vm::Bytes pool = file.subspan(kCountOffset + 2);
  count = file[kCountOffset] << 8U | file[kCountOffset + 1];
  std::size_t end = 0;
  for (jint index = 1; index < count; ++index) {
    const auto tag = static_cast<vm::Tag>(pool[end]);
    if (tag == vm::Tag::kLong || tag == vm::Tag::kDouble) ++index;
    end += 1 + size_of_constant(pool.subspan(end));
  }
  std::ranges::copy(pool.first(end), call.give_array(end, size, bytes).begin());
}

void get_modifiers(Call&, Class& type, jint& modifiers) {
  // Every class counts as having ACC_SUPER (JVMS 4.1).
  modifiers = type.modifiers | (type.is_primitive() ? 0 : static_cast<jint>(vm::Access::kSuper));
}

void require_prepared(const Class& type) {
  require(type.file == nullptr || type.state != ClassState::kLoaded, JVMTI_ERROR_CLASS_NOT_PREPARED);
}

template <auto kMembers, typename Id>
void get_members(Call& call, Class& type, jint& count, Id*& ids) {
  require_prepared(type);
  Id* place = call.give_array((type.*kMembers).size(), count, ids).data();
  for (const auto& member : type.*kMembers) *place++ = id_of(member);
}

void get_interfaces(Call& call, Class& type, jint& count, jclass*& interfaces) {
  require_prepared(type);
  std::vector<Handle> mirrors;
  if (type.file != nullptr) {
    for (const Class* each : type.direct_interfaces) mirrors.emplace_back(each->mirror());
  }
  call.give_all(mirrors, count, interfaces);
}

void is_interface(Call&, Class& type, jboolean& result) { result = static_cast<jboolean>(type.is_interface()); }
void is_array(Call&, Class& type, jboolean& result) { result = static_cast<jboolean>(type.is_array()); }
void can_modify(Call&, Class& type, jboolean& result) { result = static_cast<jboolean>(is_modifiable(type)); }

void get_loader(Call& call, Class& type, jobject& loader) {
  call.give(loader, type.is_primitive() ? nullptr : type.loader->object());
}

}  // namespace

std::vector<Handle> loaded_classes() {
  std::vector<Handle> mirrors;
  vm::for_each_loader(
      [&](vm::Loader& loader) { loader.for_each_class([&](Class& type) { add_mirror(mirrors, type); }); });
  return mirrors;
}

vm::Loader& loader_from(Handle java_loader) {
  const Class& required = loader_class.get();
  require(!java_loader || vm::is_instance(java_loader.get(), required), JVMTI_ERROR_ILLEGAL_ARGUMENT);
  return vm::Loader::of(java_loader.get());
}

void add_class_functions(FunctionTable& table) {
  constexpr When kStarted = When::kStarted;
  bind<get_loaded_classes>(table.GetLoadedClasses);
  bind<get_loader_classes>(table.GetClassLoaderClasses);
  bind<get_signature, kStarted>(table.GetClassSignature);
  bind<get_status, kStarted>(table.GetClassStatus);
  bind<get_source_file, kStarted, Capability::kSourceFileName>(table.GetSourceFileName);
  bind<get_debug_extension, kStarted, Capability::kSourceDebugExtension>(table.GetSourceDebugExtension);
  bind<get_version, kStarted>(table.GetClassVersionNumbers);
  bind<get_constant_pool, kStarted, Capability::kConstantPool>(table.GetConstantPool);
  bind<get_modifiers, kStarted>(table.GetClassModifiers);
  bind<get_members<&Class::methods, jmethodID>, kStarted>(table.GetClassMethods);
  bind<get_members<&Class::fields, jfieldID>, kStarted>(table.GetClassFields);
  bind<get_interfaces, kStarted>(table.GetImplementedInterfaces);
  bind<is_interface, kStarted>(table.IsInterface);
  bind<is_array, kStarted>(table.IsArrayClass);
  bind<can_modify, kStarted>(table.IsModifiableClass);
  bind<get_loader, kStarted>(table.GetClassLoader);
}

}  // namespace godwit::jvmti

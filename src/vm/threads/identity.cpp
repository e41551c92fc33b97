#include "vm/threads/identity.h"

#include "vm/objects/strings.h"
#include "vm/threads/java_thread.h"

namespace godwit::vm {
namespace {

constinit KnownField<Object*> group_name{"java/lang/ThreadGroup", "name"};
constinit KnownField<Object*> group_parent{"java/lang/ThreadGroup", "parent"};

std::string group_names_of(Object* platform_thread) {
  constexpr int kDeepest = 64;
  std::string names;
  Object* group = known::holder_group.get(known::thread_holder.get(platform_thread));
  for (int depth = 0; group != nullptr && depth < kDeepest; ++depth, group = group_parent.get(group)) {
    if (depth != 0) names += '\0';
    if (Object* name = group_name.get(group)) names += utf8_of(name);
  }
  return names;
}

}  // namespace

ThreadIdentity read_identity(Object* java_thread, std::int64_t os_id) {
  const bool is_virtual = is_virtual_thread(java_thread);
  return {known::thread_id.get(java_thread), os_id, utf8_of(known::thread_name.get(java_thread)),
          is_virtual ? "VirtualThreads" : group_names_of(java_thread), is_virtual};
}

}  // namespace godwit::vm

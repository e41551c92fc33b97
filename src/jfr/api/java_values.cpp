#include "jfr/api/java_values.h"

#include "vm/classfile/modified_utf8.h"
#include "vm/objects/backtrace.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::jfr {

using vm::Handle;
using vm::KnownMethod;
using vm::Object;

std::string native_text(Object* string) { return string == nullptr ? "" : vm::to_standard_utf8(vm::utf8_of(string)); }

std::string to_text(Handle object) {
  static constinit KnownMethod to_string{"java/lang/Object", "toString", "()Ljava/lang/String;"};
  return native_text(to_string.call<Object*>(object));
}

Handle string_of(std::string_view text) { return Handle(vm::make_string(vm::from_standard_utf8(text))); }

Handle make_path(const std::string& path) {
  const Handle file = KnownMethod("java/io/File", "<init>", "(Ljava/lang/String;)V").construct(string_of(path));
  return KnownMethod("java/io/File", "toPath", "()Ljava/nio/file/Path;").call<Handle>(file);
}

std::vector<Handle> elements_of_array(Handle array) {
  std::vector<Handle> all;
  for (gc::Slot& element : array.array()->elements<gc::Slot>()) all.emplace_back(element.load());
  return all;
}

std::vector<Handle> elements_of_collection(Handle collection) {
  static constinit KnownMethod to_array{"java/util/Collection", "toArray", "()[Ljava/lang/Object;"};
  return elements_of_array(to_array.call<Handle>(collection));
}

std::string take_thrown_message() {
  static constinit vm::KnownField<Object*> detail{"java/lang/Throwable", "detailMessage"};
  const Handle thrown = vm::take_thrown();
  Object* message = detail.get(thrown.get());
  return message != nullptr ? native_text(message) : vm::describe_throwable(thrown.get());
}

}  // namespace godwit::jfr

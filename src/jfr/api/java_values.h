// Values on their way between C++ and jdk.jfr. Texts are standard UTF-8 here.
#pragma once

#include <string>
#include <vector>

#include "vm/objects/handle.h"

namespace godwit::jfr {

/// Of a java.lang.String. Empty for null. No safepoint.
std::string native_text(vm::Object* string);
/// What its `toString` gives.
std::string to_text(vm::Handle object);

vm::Handle string_of(std::string_view text);
/// A java.nio.file.Path.
vm::Handle make_path(const std::string& path);

std::vector<vm::Handle> elements_of_array(vm::Handle array);
std::vector<vm::Handle> elements_of_collection(vm::Handle collection);

/// Takes the exception that the current thread has thrown, and gives its message.
std::string take_thrown_message();

}  // namespace godwit::jfr

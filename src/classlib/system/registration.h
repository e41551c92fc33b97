// How this layer lists its builtins.
#pragma once

#include <initializer_list>
#include <string_view>

#include "vm/code/builtins.h"

namespace godwit::classlib {

struct NamedBuiltin {
  std::string_view name;  // Stands for every overload.
  vm::NativeBody body;
};

void register_builtins(std::string_view class_name, std::initializer_list<NamedBuiltin> builtins);

/// For a method with nothing to do here, whose result, if it has one, is zero, false or null.
Word do_nothing(vm::Method& method, const Word* arguments);

void register_thread_builtins();
void register_runtime_builtins();
void register_unsafe_builtins();
void register_archive_hooks();
void register_absent_features();

}  // namespace godwit::classlib

// java.lang.String from and to the VM's own text, which is modified UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "vm/objects/handle.h"

namespace godwit::vm {

// These may reach a safepoint.
Object* make_string(std::string_view modified_utf8);
Object* make_string(std::u16string_view text);
Object* intern(std::string_view modified_utf8);
Object* intern(Handle string);

// These do not. The string is not null.
std::string utf8_of(Object* string);
std::u16string utf16_of(Object* string);
std::int32_t length_of(Object* string);
bool is_interned(Object* string);

}  // namespace godwit::vm

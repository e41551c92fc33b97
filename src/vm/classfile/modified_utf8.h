// The encoding of names and strings in class files and JNI.
#pragma once

#include <string>
#include <string_view>

namespace godwit::vm {

/// Accepts any bytes, as JNI must: a malformed sequence is read as Latin-1.
std::u16string decode_modified_utf8(std::string_view bytes);
std::string encode_modified_utf8(std::u16string_view text);

/// As a class file needs it. Files before version 48 may spend more bytes on a character than it needs.
bool is_legal_modified_utf8(std::string_view bytes, bool allow_overlong);

/// For text that leaves the VM. A lone surrogate becomes '?'.
std::string to_standard_utf8(std::string_view modified);

/// The reverse. What is malformed stays as it is.
std::string from_standard_utf8(std::string_view standard);

}  // namespace godwit::vm

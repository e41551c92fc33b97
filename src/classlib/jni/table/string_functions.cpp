// JNI's access to strings. Native code always gets a copy, since most strings are stored as Latin-1.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "classlib/jni/functions.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

constexpr vm::ErrorName kStringIndex{"java/lang/StringIndexOutOfBoundsException"};

constinit vm::KnownField<vm::Object*> string_value{"java/lang/String", "value"};

vm::Object* string_of(jstring reference) { return vm::require_non_null(object_of(reference)); }

/// Takes time for the region alone, however long the string is.
std::u16string region_of(jstring reference, jsize start, jsize length) {
  vm::Object* string = string_of(reference);
  const std::int32_t whole_length = vm::length_of(string);
  if (start < 0 || length < 0 || start > whole_length - length) vm::throw_new(kStringIndex);
  auto* value = static_cast<vm::Array*>(string_value.get(string));
  if (value->length != whole_length)
    return {value->elements<char16_t>().data() + start, static_cast<std::size_t>(length)};
  const auto latin1 = value->elements<std::uint8_t>().subspan(start, length);
  return {latin1.begin(), latin1.end()};
}

jstring new_string(JNIEnv*, const jchar* text, jsize length) {
  return enter_vm([&] {
    if (length < 0) vm::throw_new(vm::errors::kNegativeArraySize, std::to_string(length));
    return vm::make_string(std::u16string_view(reinterpret_cast<const char16_t*>(text), length));
  });
}

jstring new_string_utf(JNIEnv*, const char* text) {
  return enter_vm([&] { return text == nullptr ? nullptr : vm::make_string(text); });
}

/// The copy ends in a zero.
template <typename Char, auto kTextOf>
const Char* copy_text(JNIEnv*, jstring string, jboolean* is_copy) {
  return enter_vm([&] {
    const auto text = kTextOf(string_of(string));
    const std::size_t size = (text.size() + 1) * sizeof(Char);
    return static_cast<const Char*>(std::memcpy(allocate_for_native(size, is_copy), text.c_str(), size));
  });
}

template <typename Char>
void release_text(JNIEnv*, jstring /*string*/, const Char* copy) {
  std::free(const_cast<Char*>(copy));
}

template <typename Length>
Length utf_length(JNIEnv*, jstring string) {
  const std::size_t size = enter_vm([&] { return vm::utf8_of(string_of(string)).size(); });
  return static_cast<Length>(std::min<std::size_t>(size, std::numeric_limits<Length>::max() - 1));
}

void get_region(JNIEnv*, jstring string, jsize start, jsize length, jchar* buffer) {
  enter_vm([&] { std::ranges::copy(region_of(string, start, length), buffer); });
}

void get_utf_region(JNIEnv*, jstring string, jsize start, jsize length, char* buffer) {
  enter_vm([&] {
    const std::string text = vm::encode_modified_utf8(region_of(string, start, length));
    // JNI does not promise the closing zero, but the JDK's own libraries count on it.
    if (buffer != nullptr) std::copy_n(text.c_str(), text.size() + 1, buffer);
  });
}

}  // namespace

void add_string_functions(FunctionTable& table) {
  table.NewString = new_string;
  table.GetStringLength = [](JNIEnv*, jstring string) {
    return enter_vm([&] { return vm::length_of(string_of(string)); });
  };
  table.GetStringChars = table.GetStringCritical = copy_text<jchar, vm::utf16_of>;
  table.ReleaseStringChars = table.ReleaseStringCritical = release_text<jchar>;
  table.GetStringRegion = get_region;

  table.NewStringUTF = new_string_utf;
  table.GetStringUTFLength = utf_length<jsize>;
  table.GetStringUTFLengthAsLong = utf_length<jlong>;
  table.GetStringUTFChars = copy_text<char, vm::utf8_of>;
  table.ReleaseStringUTFChars = release_text<char>;
  table.GetStringUTFRegion = get_utf_region;
}

}  // namespace godwit::classlib

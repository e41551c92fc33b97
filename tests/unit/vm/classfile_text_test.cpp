#include <gtest/gtest.h>

#include "vm/classfile/descriptor.h"
#include "vm/classfile/legality.h"
#include "vm/classfile/modified_utf8.h"

namespace godwit::vm {
namespace {

using namespace std::string_literals;

TEST(ModifiedUtf8, EveryUnitSurvivesARoundTrip) {
  std::u16string all;
  for (int unit = 0; unit <= 0xFFFF; ++unit) all += static_cast<char16_t>(unit);
  const std::string bytes = encode_modified_utf8(all);
  EXPECT_EQ(bytes.find('\0'), std::string::npos);
  EXPECT_TRUE(is_legal_modified_utf8(bytes, false));
  EXPECT_EQ(decode_modified_utf8(bytes), all);
}

TEST(ModifiedUtf8, MalformedBytesAreLatin1AndIllegal) {
  EXPECT_EQ(decode_modified_utf8("\xE9t\xE2\x82"), u"\u00E9t\u00E2\u0082");
  for (const std::string& bytes : {"\0"s, "\x80"s, "\xC3"s, "\xE2\x82"s, "\xF0\x9F\x90\xA6"s}) {
    EXPECT_FALSE(is_legal_modified_utf8(bytes, true));
  }
  EXPECT_TRUE(is_legal_modified_utf8("\xC1\x81", true));
  EXPECT_FALSE(is_legal_modified_utf8("\xC1\x81", false));
}

TEST(ModifiedUtf8, StandardFormJoinsSurrogates) {
  EXPECT_EQ(to_standard_utf8(encode_modified_utf8(u"\U0001F426")), "\xF0\x9F\x90\xA6");
  EXPECT_EQ(to_standard_utf8("a\xC0\x80\xED\xA0\x80z"), "a\0?z"s);
}

TEST(Descriptor, ReadsAsSourceDoes) {
  EXPECT_EQ(source_name("[[Ljava/util/Map$Entry;"), "java.util.Map$Entry[][]");
  EXPECT_EQ(source_signature("f", "(J[BLa/B;)V"), "void f(long, byte[], a.B)");
  EXPECT_EQ(package_name_of("a/b/C"), "a/b");
  EXPECT_EQ(package_name_of("C"), "");
}

TEST(Legality, Names) {
  for (const char* name : {"A", "a/b/C", "a-b/<C>", "[I", "[[La/B;"}) EXPECT_TRUE(is_legal_class_name(name)) << name;
  for (const char* name : {"", "/A", "A/", "a//B", "a.B", "La;", "[", "[V", "[L;", "[II"}) {
    EXPECT_FALSE(is_legal_class_name(name)) << name;
  }
  EXPECT_TRUE(is_legal_field_name("<x>"));
  EXPECT_FALSE(is_legal_method_name("<x>"));
  EXPECT_TRUE(is_legal_method_name("<init>"));
  EXPECT_FALSE(is_legal_field_name("a/b"));
}

TEST(Legality, Descriptors) {
  for (const char* text : {"()V", "(IJ[[D)La;", "(La);)I"}) EXPECT_TRUE(is_legal_method_descriptor(text)) << text;
  for (const char* text : {"", "(", "()", "(V)V", "()VV", "()[V", "(La)V", "(Q)V", "I"}) {
    EXPECT_FALSE(is_legal_method_descriptor(text)) << text;
  }
  EXPECT_TRUE(is_legal_field_descriptor(std::string(255, '[') + "I"));
  EXPECT_FALSE(is_legal_field_descriptor(std::string(256, '[') + "I"));
}

}  // namespace
}  // namespace godwit::vm

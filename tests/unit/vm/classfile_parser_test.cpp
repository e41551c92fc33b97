#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "vm/classfile/legality.h"
#include "vm/classfile/parser.h"

namespace godwit::vm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string u1(unsigned value) { return {static_cast<char>(value)}; }
std::string u2(unsigned value) { return u1(value >> 8U) + u1(value); }
std::string u4(unsigned value) { return u2(value >> 16U) + u2(value); }

std::string counted(const std::vector<std::string>& items) {
  std::string bytes = u2(items.size());
  for (const std::string& item : items) bytes += item;
  return bytes;
}

/// Writes the class p/Sample. A method that adds a constant returns the two bytes of its index.
class Parser : public testing::Test {
 protected:
  std::string constant(Tag tag, const std::string& body) {
    pool_ += u1(static_cast<unsigned>(tag)) + body;
    return u2(std::exchange(pool_size_, pool_size_ + (tag == Tag::kLong ? 2 : 1)));
  }
  std::string text(const std::string& value) { return constant(Tag::kUtf8, u2(value.size()) + value); }
  std::string type(const std::string& name) { return constant(Tag::kClass, text(name)); }
  std::string pair(const std::string& name, const std::string& descriptor) {
    return constant(Tag::kNameAndType, text(name) + text(descriptor));
  }
  std::string attribute(const std::string& name, const std::string& body) {
    return text(name) + u4(body.size()) + body;
  }
  std::string member(unsigned flags, const std::string& name, const std::string& descriptor,
                     const std::vector<std::string>& its_attributes = {}) {
    return u2(flags) + text(name) + text(descriptor) + counted(its_attributes);
  }
  /// Four locals, and two instructions: `nop` and `return`.
  std::string code(const std::vector<std::string>& handlers = {}, const std::vector<std::string>& its_attributes = {}) {
    return attribute("Code", u2(1) + u2(4) + u4(2) + u2(0xB1) + counted(handlers) + counted(its_attributes));
  }

  void add_one_of_everything() {
    const std::string handle =
        constant(Tag::kMethodHandle, u1(6) + constant(Tag::kMethodRef, type("q/B") + pair("b", "()V")));
    const std::string number = constant(Tag::kLong, u4(1) + u4(2));
    constant(Tag::kInvokeDynamic, u2(0) + pair("run", "()V"));
    const std::string nested =
        text("Lq/Note;") + counted({text("v") + "[" + counted({"e" + text("Lq/E;") + text("X")})});
    const std::string annotations = counted({nested, text("Ljdk/internal/vm/annotation/Hidden;") + u2(0)});
    const std::string variable = counted({u2(0) + u2(2) + text("x") + text("J") + u2(1)});
    fields.push_back(member(0x18, "count", "J", {attribute("ConstantValue", number)}));
    methods.push_back(member(
        0x1, "run", "(J[I)Z",
        {code({u2(0) + u2(1) + u2(1) + type("q/Trouble")},
              {attribute("LineNumberTable", counted({u2(0) + u2(7)})),
               attribute("LineNumberTable", counted({u2(1) + u2(8)})), attribute("LocalVariableTable", variable),
               attribute("LocalVariableTypeTable", variable)}),
         attribute("RuntimeVisibleAnnotations", annotations), attribute("MethodParameters", u1(1) + text("x") + u2(0)),
         attribute("Exceptions", counted({type("q/Trouble")}))}));
    attributes = {attribute("BootstrapMethods", counted({handle + counted({number})})),
                  attribute("InnerClasses", counted({type("p/Sample$In") + type("p/Sample") + text("In") + u2(0xA)})),
                  attribute("NestMembers", counted({type("p/Sample$In")})),
                  attribute("Record", counted({text("part") + text("I") + u2(0)})),
                  attribute("Unknown", "anything"),
                  attribute("SourceFile", text("Sample.java"))};
  }

  std::string bytes() {
    const std::string body = u2(access) + type("p/Sample") + type("java/lang/Object") + u2(0) + counted(fields) +
                             counted(methods) + counted(attributes);
    return u4(0xCAFEBABE) + u2(minor) + u2(major) + u2(pool_size_) + pool_ + body;
  }

  const ClassFile& parse(const std::string& file) {
    // Of the exact size, so that a sanitizer sees a read past the end.
    buffer_ = std::vector<std::uint8_t>(file.begin(), file.end());
    arena_ = std::make_unique<Arena>();
    return parse_class_file(buffer_, *arena_, options);
  }

  std::string error_in(const std::string& file) {
    try {
      parse(file);
      return "";
    } catch (const FormatError& error) {
      return error.message;
    }
  }
  std::string error() { return error_in(bytes()); }

  unsigned major = kNewestClassVersion;
  unsigned minor = 0;
  unsigned access = 0x21;
  std::vector<std::string> fields;
  std::vector<std::string> methods;
  std::vector<std::string> attributes;
  ParseOptions options{.name = "p/Sample", .read_hints = true};

 private:
  std::string pool_;
  unsigned pool_size_ = 1;
  std::vector<std::uint8_t> buffer_;
  std::unique_ptr<Arena> arena_;
};

TEST_F(Parser, ReadsEveryPart) {
  add_one_of_everything();
  const ClassFile& file = parse(bytes());
  EXPECT_EQ(file.name(), "p/Sample");
  EXPECT_EQ(file.pool.utf8(file.source_file), "Sample.java");
  EXPECT_EQ(file.pool.entries[file.fields[0].constant_value].bits, 0x1'0000'0002U);
  EXPECT_EQ(file.fields[0].reflection->annotations.data(), nullptr);
  EXPECT_THAT(file.bootstrap_methods[0].arguments, ElementsAre(file.fields[0].constant_value));
  EXPECT_EQ(file.inner_classes[0].access.bits, 0xA);
  EXPECT_EQ(file.record_components[0].name, "part");

  const MethodInfo& method = file.methods[0];
  EXPECT_THAT(method.arguments, ElementsAre(Type::kRef, Type::kLong, Type::kRef));
  EXPECT_EQ(method.result, Type::kBoolean);
  EXPECT_THAT(method.code->bytecode, ElementsAre(0, 0xB1));
  EXPECT_EQ(method.code->lines[1].line, 8);
  EXPECT_EQ(file.pool.text_of(method.code->handlers[0].catch_type), "q/Trouble");
  EXPECT_EQ(method.reflection->method_parameters.size(), 5U);
}

TEST_F(Parser, ReadsHintsOnlyWhenAsked) {
  add_one_of_everything();
  EXPECT_EQ(parse(bytes()).methods[0].hints.bits, mask_of(Hint::kHidden));
  options.read_hints = false;
  EXPECT_EQ(parse(bytes()).methods[0].hints.bits, 0);
}

TEST_F(Parser, ChecksTheVersion) {
  const auto error_at = [&](unsigned major_version, unsigned minor_version) {
    major = major_version;
    minor = minor_version;
    return error();
  };
  EXPECT_EQ(error_at(45, 3), "");
  EXPECT_THAT(error_at(44, 0), HasSubstr("invalid major version"));
  EXPECT_THAT(error_at(70, 0), HasSubstr("more recent version"));
  EXPECT_THAT(error_at(69, 1), HasSubstr("invalid non-zero minor version"));
  EXPECT_THAT(error_at(69, 0xFFFF), HasSubstr("--enable-preview"));
  options.enable_preview = true;
  EXPECT_EQ(error_at(69, 0xFFFF), "");
  EXPECT_THAT(error_at(68, 0xFFFF), HasSubstr("preview features that are unsupported"));
}

TEST_F(Parser, RefusesEveryTruncationAndExtraBytes) {
  add_one_of_everything();
  const std::string whole = bytes();
  for (std::size_t size = 0; size < whole.size(); ++size) {
    ASSERT_EQ(error_in(whole.substr(0, size)), "Truncated class file") << size;
  }
  EXPECT_EQ(error_in(whole + "x"), "Extra bytes at the end of class file p/Sample");
}

TEST_F(Parser, RefusesBadMethods) {
  const auto error_with = [&](const std::string& method) {
    methods = {method};
    return error();
  };
  EXPECT_THAT(error_with(member(0x1, "f", "()V")), HasSubstr("Absent Code attribute"));
  EXPECT_THAT(error_with(member(0x100, "f", "()V", {code()})), HasSubstr("Code attribute in native"));
  EXPECT_THAT(error_with(member(0x1, "f", "()V", {code(), code()})), HasSubstr("Multiple Code attributes"));
  EXPECT_THAT(error_with(member(0x3, "f", "()V", {code()})), HasSubstr("illegal modifiers: 0x3"));
  EXPECT_THAT(error_with(member(0x1, "<init>", "()I", {code()})), HasSubstr("illegal signature"));
  EXPECT_THAT(error_with(member(0x1, "f", "(JJ)V", {code()})), HasSubstr("Arguments can't fit into locals"));
  EXPECT_THAT(error_with(member(0x100, "f", "(" + std::string(255, 'I') + ")V")), HasSubstr("Too many arguments"));
  EXPECT_THAT(error_with(member(0x1, "f", "()V", {code({u2(0) + u2(3) + u2(0) + u2(0)})})),
              HasSubstr("Illegal exception table range"));
}

TEST_F(Parser, RefusesTwinMembersUnlessTheFileIsKnownToBeWellFormed) {
  fields = {member(0, "x", "I"), member(0, "x", "J"), member(0, "x", "I")};
  EXPECT_EQ(error(), R"(Duplicate field name "x" with signature "I" in class file p/Sample)");
  options.is_well_formed = true;
  EXPECT_EQ(error(), "");
}

TEST_F(Parser, IgnoresAttributesNewerThanTheFile) {
  attributes = {attribute("NestHost", u2(0))};
  EXPECT_THAT(error(), HasSubstr("Nest-host class_info_index 0"));
  major = version::kJava11 - 1;
  EXPECT_EQ(error(), "");
}

TEST_F(Parser, ACallSiteNeedsItsBootstrapMethod) {
  constant(Tag::kInvokeDynamic, u2(0) + pair("run", "()V"));
  EXPECT_THAT(error(), HasSubstr("Missing BootstrapMethods attribute"));
}

TEST_F(Parser, AModuleDescriptorIsNoClass) {
  constant(static_cast<Tag>(19), text("some.module"));
  EXPECT_THAT(error(), HasSubstr("Unknown constant tag 19"));
  access = 0x8000;
  EXPECT_THAT(error(), HasSubstr("ACC_MODULE is set"));
}

/// What the rest of the VM relies on without checking.
void expect_sound(const ClassFile& file) {
  const ConstantPool& pool = file.pool;
  for (std::size_t index = 0; index < pool.entries.size(); ++index) {
    const Tag tag = pool.tag(index);
    if (tag == Tag::kClass) {
      ASSERT_TRUE(is_legal_class_name(pool.text_of(index)));
    } else if (tag == Tag::kMethodRef) {
      ASSERT_EQ(pool.tag(pool.class_of(index)), Tag::kClass);
      ASSERT_TRUE(is_legal_method_descriptor(pool.name_and_type_of(index).descriptor));
    } else if (tag == Tag::kInvokeDynamic) {
      ASSERT_LT(pool.entries[index].first, file.bootstrap_methods.size());
    }
  }
  for (const FieldInfo& field : file.fields) ASSERT_TRUE(is_legal_field_descriptor(field.descriptor));
  for (const MethodInfo& method : file.methods) {
    ASSERT_TRUE(is_legal_method_descriptor(method.descriptor));
    ASSERT_EQ(method.code == nullptr, method.access.has(Access::kNative) || method.access.has(Access::kAbstract));
  }
}

TEST_F(Parser, MutatedFilesAreRefusedOrSound) {
  add_one_of_everything();
  const std::string original = bytes();
  std::mt19937 random(25);
  int accepted = 0;
  int refused = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string mutant = original;
    for (unsigned changes = 1 + random() % 3; changes > 0; --changes) {
      // Small numbers are likely to be other indexes, counts and tags.
      mutant[random() % mutant.size()] = static_cast<char>(random() % 2 == 0 ? random() % 64 : random());
    }
    try {
      ASSERT_NO_FATAL_FAILURE(expect_sound(parse(mutant))) << "round " << round;
      ++accepted;
    } catch (const FormatError&) {
      ++refused;
    }
  }
  EXPECT_GT(accepted, 500);
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace godwit::vm

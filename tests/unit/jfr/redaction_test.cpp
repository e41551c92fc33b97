#include "jfr/sources/redaction.h"

#include <gtest/gtest.h>

#include <vector>

namespace godwit::jfr {
namespace {

std::string redacted(const std::vector<std::string>& arguments) { return redact_arguments(arguments); }

TEST(Redaction, LeavesOrdinaryArguments) {
  EXPECT_EQ(redacted({"-Xmx1g", "-Durl=https://example.com:80/a"}), "-Xmx1g -Durl=https://example.com:80/a");
  EXPECT_EQ(redacted({"-Dfolder=/run/secrets", "-ea"}), "-Dfolder=/run/secrets -ea");
  EXPECT_EQ(redact_command("com.example.AuthServer --port 80"), "com.example.AuthServer --port 80");
}

TEST(Redaction, HidesWhatFollowsASuggestiveName) {
  EXPECT_EQ(redacted({"-Ddb.PassWord=a b", "-ea"}), "-Ddb.PassWord=[REDACTED] -ea");
  EXPECT_EQ(redacted({"-Durl=db:x?user=me&apiKey=a&b"}), "-Durl=db:x?user=me&apiKey=[REDACTED]");
  EXPECT_EQ(redacted({"--token", "-a", "next"}), "--token [REDACTED] next");
  EXPECT_EQ(redacted({"--no-auth", "--secret", "a"}), "--no-auth [REDACTED] [REDACTED]");
}

TEST(Redaction, AValueIsHiddenForItsNameOrForWhatItHolds) {
  EXPECT_EQ(redact_value("DB_PASSWORD", "a"), "[REDACTED]");
  EXPECT_EQ(redact_value("OPTIONS", "-ea -Dtoken=a"), "-ea -Dtoken=[REDACTED]");
  EXPECT_EQ(redact_value("GREETING", " two  spaces"), " two  spaces");
}

TEST(Redaction, HidesThePasswordInAUrl) {
  EXPECT_EQ(redacted({"-Durl=db://me:a@b@host:1/x"}), "-Durl=db://me:[REDACTED]@host:1/x");
}

TEST(Redaction, ASecretInACommandLastsUntilTheNextOption) {
  EXPECT_EQ(redact_command("Main --password two words -v file"), "Main --password [REDACTED] -v file");
  EXPECT_EQ(redact_command("Main secret=two words"), "Main secret=[REDACTED]");
}

}  // namespace
}  // namespace godwit::jfr

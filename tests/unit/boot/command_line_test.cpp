#include "boot/command_line.h"

#include <gmock/gmock.h>

#include "boot/option_table.h"

namespace godwit::boot {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Arguments = std::vector<std::string>;

CommandLine parse(const Arguments& arguments, bool ignore_unrecognized = false) {
  const Host host{.processors = 6, .memory = 8 * kGiB, .java_home = "/jdk", .library_path = "/libs"};
  return parse_command_line(arguments, host, ignore_unrecognized);
}

std::string complaint(const Arguments& arguments, bool ignore_unrecognized = false) {
  try {
    parse(arguments, ignore_unrecognized);
    return "accepted";
  } catch (const BadOption& error) {
    return error.what();
  }
}

/// As Java will see it: the last value counts.
std::string property(const CommandLine& line, std::string_view name) {
  std::string result = "unset";
  for (const auto& [key, value] : line.options.properties) {
    if (key == name) result = value;
  }
  return result;
}

TEST(CommandLine, TheDefaultHeapFitsTheAddressSpace) {
  const Host host{.memory = 64 * kGiB, .address_space = 4 * kGiB, .java_home = "/jdk", .library_path = ""};
  EXPECT_EQ(parse_command_line({}, host, false).options.max_heap_size, 256 * kMiB);
}

TEST(CommandLine, TheLastWordOnSharingCounts) {
  EXPECT_EQ(parse({"-Xshare:off", "-Xshare:auto"}).options.sharing, Sharing::kAuto);
}

TEST(CommandLine, DefaultsComeFromTheHost) {
  const CommandLine line = parse({});
  EXPECT_EQ(line.options.processors, 6);
  EXPECT_EQ(line.options.max_heap_size, 2 * kGiB);
  EXPECT_EQ(property(line, "sun.boot.library.path"), "/jdk/lib");
  EXPECT_THAT(property(line, "java.library.path"), testing::StartsWith("/libs:"));
  EXPECT_EQ(property(line, "java.vm.info"), "mixed mode");
}

TEST(CommandLine, ReadsSizesInEveryUnit) {
  EXPECT_EQ(parse({"-Xmx4194304"}).options.max_heap_size, 4 * kMiB);
  EXPECT_EQ(parse({"-Xmx8192K"}).options.max_heap_size, 8 * kMiB);
  EXPECT_EQ(parse({"-XX:MaxHeapSize=64m"}).options.max_heap_size, 64 * kMiB);
  EXPECT_EQ(parse({"-Xmx5G"}).options.max_heap_size, 5 * kGiB);
  EXPECT_EQ(parse({"-Xmx1t"}).options.max_heap_size, 1024 * kGiB);
}

TEST(CommandLine, RefusesBadSizesAsHotSpotDoes) {
  for (const std::string size : {"", "m", "-1", "0", "1x", "1mb", "1.5g", "99999999999t", "99999999999999999999"}) {
    EXPECT_EQ(complaint({"-Xmx" + size}), "Invalid maximum heap size: -Xmx" + size);
  }
  EXPECT_EQ(complaint({"-Xmsx"}), "Invalid initial heap size: -Xmsx");
  EXPECT_EQ(complaint({"-Xss2g"}), "Invalid thread stack size: -Xss2g");
  EXPECT_THAT(complaint({"-Xss16k"}), HasSubstr("too small"));
  EXPECT_THAT(complaint({"-Xmx1k"}), HasSubstr("Too small maximum heap"));
  EXPECT_THAT(complaint({"-Xms2g", "-Xmx1g"}), HasSubstr("Initial heap size set to a larger value"));
  EXPECT_EQ(complaint({"-XX:ActiveProcessorCount=x"}), "Improperly specified VM option 'ActiveProcessorCount=x'");
  EXPECT_EQ(complaint({"-XX:MaxRAMPercentage=nan"}), "Improperly specified VM option 'MaxRAMPercentage=nan'");
}

TEST(CommandLine, TheDefaultHeapFollowsThePercentageAndTheInitialSize) {
  EXPECT_EQ(parse({"-XX:MaxRAMPercentage=12.5"}).options.max_heap_size, kGiB);
  EXPECT_EQ(parse({"-Xms3g"}).options.max_heap_size, 3 * kGiB);
}

TEST(CommandLine, TheLastOptionWins) {
  const CommandLine line = parse({"-Xcomp", "-XX:+StressGC", "-Xint", "-XX:-StressGC", "-XX:+VerifyHeap"});
  EXPECT_EQ(line.options.execution_mode, ExecutionMode::kInterpreted);
  EXPECT_EQ(property(line, "java.vm.info"), "interpreted mode");
  EXPECT_FALSE(line.options.stress_gc);
  EXPECT_TRUE(line.options.verify_heap);
}

TEST(CommandLine, PropertiesOverrideDefaultsButNotFacts) {
  const CommandLine line = parse({"-Da=b=c", "-Dempty", "-Djava.home=/other", "-Djava.vm.name=HotSpot"});
  EXPECT_EQ(property(line, "a"), "b=c");
  EXPECT_EQ(property(line, "empty"), "");
  EXPECT_EQ(line.options.java_home, "/other");
  EXPECT_EQ(property(line, "java.vm.name"), "Godwit");
}

TEST(CommandLine, ModuleOptionsBecomeProperties) {
  const CommandLine line = parse({"--add-opens=a/b=c", "--add-modules=m", "--add-opens=d/e=f", "--module-path=p"});
  EXPECT_EQ(property(line, "jdk.module.addopens.0"), "a/b=c");
  EXPECT_EQ(property(line, "jdk.module.addopens.1"), "d/e=f");
  EXPECT_EQ(property(line, "jdk.module.addmods.0"), "m");
  EXPECT_EQ(property(line, "jdk.module.path"), "p");
}

TEST(CommandLine, RecordingTakesEitherSeparatorOrNone) {
  EXPECT_TRUE(parse({}).options.flight_recordings.empty());
  EXPECT_EQ(parse({"-XX:StartFlightRecording"}).options.flight_recordings.at(0), "");
  EXPECT_EQ(parse({"-XX:StartFlightRecording:filename=a"}).options.flight_recordings.at(0), "filename=a");
  EXPECT_EQ(parse({"-XX:StartFlightRecording=filename=a"}).options.flight_recordings.at(0), "filename=a");
}

TEST(CommandLine, ReadsAssertionRules) {
  const Options options = parse({"-ea", "-da:a.b...", "-enableassertions:a.b.C", "-da:..."}).options;
  EXPECT_TRUE(options.user_assertions);
  EXPECT_FALSE(options.system_assertions);
  using testing::FieldsAre;
  EXPECT_THAT(options.assertion_rules,
              ElementsAre(FieldsAre("a.b", true, false), FieldsAre("a.b.C", false, true), FieldsAre("", true, false)));
}

TEST(CommandLine, RefusesUnknownOptionsByName) {
  EXPECT_EQ(complaint({"-Xintx"}), "Unrecognized option: -Xintx");
  EXPECT_EQ(complaint({"-XX:+Fast"}), "Unrecognized VM option 'Fast'");
  EXPECT_EQ(complaint({"-XX:Fast=1"}), "Unrecognized VM option 'Fast=1'");
  EXPECT_EQ(complaint({"-XX:"}), "Unrecognized VM option ''");
  EXPECT_EQ(complaint({""}), "Unrecognized option: ");
}

TEST(CommandLine, IgnoresUnknownOptionsWhenAsked) {
  EXPECT_EQ(complaint({"-XX:+Fast", "-XX:+IgnoreUnrecognizedVMOptions"}), "accepted");
  EXPECT_EQ(complaint({"-Xfast"}, true), "accepted");
  EXPECT_EQ(complaint({"-fast"}, true), "Unrecognized option: -fast");
}

TEST(CommandLine, HotSpotTuningGetsOneNoticeEach) {
  EXPECT_THAT(parse({"-XX:+UseG1GC", "-XX:TieredStopAtLevel=1", "-Xshare:dump"}).notices,
              ElementsAre(HasSubstr("-XX:+UseG1GC"), HasSubstr("TieredStopAtLevel=1"), HasSubstr("-Xshare:dump")));
  EXPECT_THAT(parse({"-XX:+UnlockDiagnosticVMOptions", "-Xlog:gc"}).notices, IsEmpty());
}

TEST(CommandLine, InputArgumentsLeaveOutTheLaunchersOwn) {
  EXPECT_THAT(parse({"-Djava.class.path=.", "-Xint", "-Dsun.java.command=Main"}).options.arguments,
              ElementsAre("-Xint"));
}

TEST(CommandLine, SplitsAVariableAtUnquotedSpace) {
  EXPECT_THAT(split_options("  -Xint\t-Da='b c'd \"-Db=it's\"\n"), ElementsAre("-Xint", "-Da=b cd", "-Db=it's"));
  EXPECT_THAT(split_options(" "), IsEmpty());
  EXPECT_THROW(split_options("-Da='b"), BadOption);
}

TEST(CommandLine, FinalFlagsTellTheirValueAndOrigin) {
  const CommandLine line = parse({"-Xmx1g", "-Xbatch", "-XX:+Inline", "-XX:ConcGCThreads=3", "-XX:CollectEvery=8m",
                                  "-XX:CompileCommand=exclude,A::b"});
  const std::string flags = final_flags(line, parse({}));
  for (const char* row :
       {"size_t MaxHeapSize += 1073741824 +.product. .command line",
        "bool BackgroundCompilation += false +.product. .command line", "bool Inline += true +.product. .command line",
        "bool DisableExplicitGC += false +.product. .default", "ActiveProcessorCount += 6 +.product. .default",
        "uint ConcGCThreads += 3 ", "CollectEvery += 8388608 ", "CompileCommand += exclude,A::b "}) {
    EXPECT_THAT(flags, testing::ContainsRegex(row));
  }
}

TEST(CommandLine, HelpListsOptionsButNotSynonyms) {
  EXPECT_THAT(option_help(), HasSubstr("-Xmx<size>"));
  EXPECT_THAT(option_help(), testing::Not(HasSubstr("-XX:MaxHeapSize")));
}

}  // namespace
}  // namespace godwit::boot

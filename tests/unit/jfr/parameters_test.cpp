#include "jfr/control/parameters.h"

#include <gmock/gmock.h>

#include "base/options.h"

namespace godwit::jfr {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;

[[maybe_unused]] const std::string& java_home = chosen_options.java_home = GODWIT_JDK;

/// Of recordings that run at once.
template <typename... Texts>
EventSettings settings_of(TypeName event, Texts... texts) {
  Settings settings;
  (merge_choices(parse_parameters(texts).choices, settings), ...);
  return settings[event.index];
}

TEST(Parameters, NoneAreNeeded) {
  const Parameters parameters = parse_parameters("");
  EXPECT_EQ(parameters.max_size, 250 * kMiB);
  EXPECT_EQ(parameters.duration, 0);
  EXPECT_TRUE(settings_of("jdk.ExecutionSample", "").enabled);
  EXPECT_EQ(settings_of("jdk.ExecutionSample", "").period.interval, 20 * kNanosPerMilli);
  EXPECT_EQ(settings_of("jdk.JavaMonitorEnter", "").threshold, 20 * kNanosPerMilli);
  EXPECT_EQ(settings_of("jdk.Compilation", "").threshold, kNanosPerSecond);
  EXPECT_TRUE(settings_of("godwit.RecorderCost", "").enabled);
}

TEST(Parameters, ValuesHaveUnitsAndQuotes) {
  const Parameters parameters =
      parse_parameters("name='a, b',filename=x y=é.jfr,delay=2m,duration=5 ms,maxchunksize=3k,dumponexit=false,");
  EXPECT_EQ(parameters.name, "a, b");
  EXPECT_EQ(parameters.filename, "x y=é.jfr");
  EXPECT_EQ(parameters.delay, 120 * kNanosPerSecond);
  EXPECT_EQ(parameters.duration, 5 * kNanosPerMilli);
  EXPECT_EQ(parameters.max_chunk_size, 3 * kKiB);
  EXPECT_EQ(parameters.dump_on_exit, false);
}

TEST(Parameters, SingleSettingsWinOverNamedOnes) {
  EXPECT_EQ(settings_of("jdk.ExecutionSample", "settings=profile.jfc").period.interval, 10 * kNanosPerMilli);
  EXPECT_FALSE(settings_of("jdk.ThreadEnd", "+jdk.ThreadStart#enabled=true,settings=none").enabled);
  EXPECT_TRUE(settings_of("jdk.ThreadStart", "+jdk.ThreadStart#enabled=true,settings=none").enabled);
  EXPECT_EQ(settings_of("jdk.JavaMonitorEnter", "JavaMonitorEnter#threshold=0,settings=profile").threshold, 0);
  EXPECT_FALSE(settings_of("jdk.JavaMonitorEnter", "jdk.JavaMonitorEnter#stackTrace=false").stack_trace);
}

TEST(Parameters, APeriodIsAnIntervalOrAChunksEdge) {
  EXPECT_THAT(settings_of("jdk.JVMInformation", "JVMInformation#period=everyChunk").period,
              testing::FieldsAre(0, true, true));
  EXPECT_THAT(settings_of("jdk.ClassLoadingStatistics", "ClassLoadingStatistics#period=2s").period,
              testing::FieldsAre(2 * kNanosPerSecond, false, false));
}

TEST(Parameters, OptionsOfAFileControlItsSettings) {
  EXPECT_EQ(settings_of("jdk.Compilation", "compiler=detailed").threshold, 100 * kNanosPerMilli);
  EXPECT_FALSE(settings_of("jdk.ObjectAllocationSample", "allocation-profiling=off").enabled);
  EXPECT_EQ(settings_of("jdk.ObjectAllocationSample", "allocation-profiling=high").spacing, kNanosPerMilli);
  EXPECT_EQ(settings_of("jdk.ThreadPark", "locking-threshold=3ms").threshold, 3 * kNanosPerMilli);
  EXPECT_TRUE(settings_of("jdk.ObjectCount", "gc=all").enabled);
  EXPECT_EQ(parse_parameters("method-timing=::<clinit>").choices["jdk.MethodTiming#filter"], "::<clinit>");
  EXPECT_EQ(cutoff_in(parse_parameters("path-to-gc-roots=true").choices), kNever);
}

TEST(Parameters, RecordingsGetTheUnionOfWhatTheyEnable) {
  EXPECT_EQ(settings_of("jdk.ThreadPark", "", "settings=profile").threshold, 10 * kNanosPerMilli);
  EXPECT_EQ(settings_of("jdk.ThreadPark", "", "settings=none,ThreadPark#threshold=0").threshold, 20 * kNanosPerMilli);
  EXPECT_EQ(settings_of("jdk.FileRead", "FileRead#throttle=off", "").spacing, 0);
}

TEST(Parameters, AMistakeIsNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"filenme=x", "unknown parameter 'filenme'"},
      {"gc=most", "one of off, normal, detailed, high, all"},
      {"maxsize=1t", "a size such as"},
      {"jdk.FileRead#throttle=3", "a rate such as"},
      {"settings=mine.jfc", "'mine.jfc': No such file"},
      {"filename=", "'filename' needs a value"},
      {"name=a,name=b", "'name' is given twice"},
      {"name='a", "lacks its closing quote"},
      {"name='a'b", "a comma must follow"},
      {"duration=5", "'duration' must be a whole number and a unit"},
      {"delay=-1s", "not '-1s'"},
      {"delay=9999999d", "'delay' is too large"},
      {"dumponexit=yes", "true or false"},
      {"jdk.Nothing#enabled=true", "no event 'jdk.Nothing'"},
      {"jdk.ThreadEnd#threshold=1ms", "jdk.ThreadEnd has no setting 'threshold'"},
      {"jdk.ExecutionSample#period=10us", "at least 1ms"},
      {"jdk.ExecutionSample#period=endChunk", "not 'endChunk'"},
  };
  for (const auto& mistake : cases) {
    EXPECT_THAT([&] { parse_parameters(mistake.first); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr(mistake.second)));
  }
}

TEST(Destination, HasTheProcessAndTheTime) {
  constexpr std::time_t kMidJanuary2001 = 979'560'000;
  EXPECT_THAT(destination_of("a-%p-%t-%%p-%x.jfr", 42, 1, kMidJanuary2001),
              MatchesRegex("a-42-2001_01_1[456](_[0-9]{2}){3}-%p-%x.jfr"));
  EXPECT_THAT(destination_of("", 42, 1, kMidJanuary2001), MatchesRegex("godwit-pid-42-id-1-2001[0-9_]+.jfr"));
  EXPECT_THAT(destination_of(".", 42, 1, kMidJanuary2001), MatchesRegex("./godwit-pid-42-id-1-2001[0-9_]+.jfr"));
}

}  // namespace
}  // namespace godwit::jfr

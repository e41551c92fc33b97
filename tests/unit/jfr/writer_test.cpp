#include "jfr/writer.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

#include "base/text.h"
#include "jfr/events/commit.h"

namespace godwit::jfr {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Records what `work` commits in a thread of its own, and returns what the JDK's jfr tool prints for `query`.
std::string record(std::string_view parameter_text, void (*work)(), std::string_view query) {
  const Parameters parameters = parse_parameters(parameter_text);
  RecordingFile file(format("{}writer-{}.jfr", testing::TempDir(), getpid()));
  ActiveSettings::apply(parameters.settings);
  Writer writer(parameters, file, monotonic_now());
  std::thread(work).join();
  writer.finish();
  ActiveSettings::apply({});

  FILE* tool = popen(format("'{}/bin/jfr' {} '{}' 2>&1", GODWIT_JDK, query, file.path()).c_str(), "r");
  std::string text;
  for (int c = std::fgetc(tool); c != EOF; c = std::fgetc(tool)) text += static_cast<char>(c);
  EXPECT_EQ(pclose(tool), 0) << text;
  unlink(file.path().c_str());
  return text;
}

TEST(Writer, WritesWhatPassesTheSettings) {
  const auto work = [] {
    pthread_setname_np(pthread_self(), "collector");
    commit<"jdk.GCPhasePause">(monotonic_now(), 3 * kNanosPerMilli, 7, "long pause");
    commit<"jdk.GCPhasePause">(monotonic_now(), 1 * kNanosPerMilli, 8, "short pause");
    commit<"jdk.GCPhaseConcurrent">(monotonic_now(), 3 * kNanosPerMilli, 9, "disabled phase");
  };
  const std::string text = record("GCPhasePause#threshold=2ms,GCPhaseConcurrent#enabled=false", work, "print --json");
  for (const char* part : {R"("duration": "PT0.003S")", R"("gcId": 7)", "long pause", R"("osName": "collector")"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_THAT(text, Not(HasSubstr("short pause")));
  EXPECT_THAT(text, Not(HasSubstr("disabled phase")));
}

TEST(Writer, ReportsWhatTheBuffersDropped) {
  const auto work = [] {
    const std::string name(kMiB, 'x');
    for (int count = 0; count < 40; ++count) commit<"jdk.GCPhasePause">(monotonic_now(), 0, count, name);
  };
  EXPECT_THAT(record("", work, "print --events DataLoss"), testing::ContainsRegex("amount = [678].0 MB"));
}

}  // namespace
}  // namespace godwit::jfr

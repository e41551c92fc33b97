#include "jfr/output/recording_file.h"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

namespace {
bool can_exchange = true;
}  // namespace

/// Takes the C library's place, to stand for a file system that cannot exchange names.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's are reserved names.
extern "C" int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned how) noexcept {
  if (can_exchange || how == 0) return static_cast<int>(syscall(SYS_renameat2, from_folder, from, to_folder, to, how));
  errno = EINVAL;
  return -1;
}

namespace godwit::jfr {
namespace {

namespace fs = std::filesystem;

class RecordingFileTest : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    can_exchange = GetParam();
    std::string name = testing::TempDir() + "recording-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
    path = folder / "out.jfr";
  }

  void TearDown() override {
    can_exchange = true;
    fs::remove_all(folder);
  }

  std::string contents() const {
    std::string text;
    std::getline(std::ifstream(path), text);
    return text;
  }

  std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(folder), {}); }

  fs::path folder;
  fs::path path;
};

INSTANTIATE_TEST_SUITE_P(CanExchange, RecordingFileTest, testing::Bool());

TEST_P(RecordingFileTest, ShowsEachUpdateWholeAndLeavesOneFile) {
  {
    RecordingFile file(path);
    file.update({1, "aa.", 0, "1"});
    EXPECT_EQ(contents(), "1aa.");
    file.update({4, "b.", 0, "2"});
    EXPECT_EQ(contents(), "2aa.b.");
    file.update({7, "c.", 6, "3"});
    EXPECT_EQ(contents(), "2aa.b.3c.");
    file.update({9, "d.", 6, "4"});
    EXPECT_EQ(contents(), "2aa.b.4c.d.");
    file.replace_with(file.contents(), 6, 5);
    EXPECT_EQ(contents(), "4c.d.");
    file.update({5, "e.", 0, "5"});
    file.update({7, "f.", 0, "6"});
    EXPECT_EQ(contents(), "6c.d.e.f.");
  }
  EXPECT_EQ(file_count(), 1);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_P(RecordingFileTest, AReaderKeepsWhatItOpened) {
  RecordingFile file(path);
  file.update({1, "a", 0, "1"});
  std::ifstream reader(path);
  file.update({2, "b", 0, "2"});
  file.update({3, "c", 0, "3"});
  std::string seen;
  std::getline(reader, seen);
  EXPECT_EQ(seen, can_exchange ? "1a" : "3abc");
  EXPECT_EQ(contents(), "3abc");
}

TEST_P(RecordingFileTest, KeepsAnEarlierFileUntilTheFirstUpdate) {
  std::ofstream(path) << "earlier";
  {
    const RecordingFile unused(path);
  }
  EXPECT_EQ(contents(), "earlier");
  EXPECT_EQ(file_count(), 1);
  RecordingFile(path).update({1, "a", 0, "1"});
  EXPECT_EQ(contents(), "1a");
}

TEST_P(RecordingFileTest, AFailedUpdateChangesNothing) {
  RecordingFile file(path);
  file.update({1, "a.", 0, "1"});
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(file.update({3, std::string(200, 'b'), 0, "2"}), std::system_error);
  setrlimit(RLIMIT_FSIZE, &usual);
  static_cast<void>(std::signal(SIGXFSZ, handler));
  EXPECT_EQ(contents(), "1a.");
}

TEST_P(RecordingFileTest, LeavesAloneAFileThatTookItsPlace) {
  RecordingFile file(path);
  file.update({1, "a", 0, "1"});
  fs::remove(path);
  std::ofstream(path) << "another";
  EXPECT_THROW(file.update({2, "b", 0, "2"}), std::runtime_error);
  EXPECT_EQ(contents(), "another");
}

TEST_P(RecordingFileTest, WritesThroughALink) {
  std::ofstream(path) << "earlier";
  fs::create_symlink(path, folder / "link");
  RecordingFile(folder / "link").update({1, "a", 0, "1"});
  EXPECT_EQ(contents(), "1a");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
}

TEST_P(RecordingFileTest, RefusesWhatCannotBeAFile) {
  EXPECT_THROW(RecordingFile(folder / "missing" / "out.jfr"), std::system_error);
  EXPECT_THROW(RecordingFile{folder}, std::runtime_error);
}

}  // namespace
}  // namespace godwit::jfr

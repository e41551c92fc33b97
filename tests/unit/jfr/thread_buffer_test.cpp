#include "jfr/events/thread_buffer.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "base/event.h"
#include "gc/slot.h"

namespace godwit::jfr {
namespace {

using testing::ElementsAre;

void append(Word tag, const auto&... values) {
  ThreadBuffer::current().append(tag + 2, [] { return 0; }, values...);
}

void drain(FunctionRef<void(Word tag, RecordReader values, const ThreadInfo& owner)> visit) {
  ThreadBuffer::drain_all([&](std::span<const Word> records, std::vector<Word>& owner) {
    while (!records.empty()) {
      const auto header = std::bit_cast<RecordHeader>(records.front());
      if (header.tag == RecordHeader::kOwnerTag) {
        owner.assign(records.begin() + 1, records.begin() + header.words);
      } else {
        visit(header.tag - 2, RecordReader(records.data() + 1), *RecordReader(owner.data()).thread());
      }
      records = records.subspan(header.words);
    }
  });
}

void discard_all() {
  drain([](Word, RecordReader, const ThreadInfo&) {});
}

class ThreadBufferTest : public testing::Test {
 protected:
  void SetUp() override { discard_all(); }
};

TEST_F(ThreadBufferTest, GivesBackEveryKindOfValue) {
  const std::vector<Word> words{1, 2, 3};
  const std::string long_text(100'000, 'x');
  append(7, -5, "", "nine char", std::span(words), std::optional<ThreadInfo>(),
         std::optional(ThreadInfo{21, 22, true, "worker", "pool"}), long_text, true);
  int count = 0;
  drain([&](Word tag, RecordReader values, const ThreadInfo&) {
    ++count;
    EXPECT_EQ(tag, 7U);
    EXPECT_EQ(static_cast<std::int64_t>(values.word()), -5);
    EXPECT_EQ(values.text(), "");
    EXPECT_EQ(values.text(), "nine char");
    EXPECT_TRUE(std::ranges::equal(values.words(), words));
    EXPECT_FALSE(values.thread());
    EXPECT_THAT(values.thread(), testing::Optional(testing::FieldsAre(21, 22, true, "worker", "pool", false)));
    EXPECT_EQ(values.text(), long_text);
    EXPECT_EQ(values.word(), 1U);
  });
  EXPECT_EQ(count, 1);
}

TEST_F(ThreadBufferTest, RecordsBelongToWhoeverOwnedTheBufferThen) {
  std::int64_t os_id = 0;
  std::thread([&] {
    pthread_setname_np(pthread_self(), "native");
    os_id = gettid();
    ThreadBuffer& buffer = ThreadBuffer::current();
    append(1);
    buffer.set_owner({40, os_id, false, "first", "main"});
    append(1);
    buffer.set_owner({41, os_id, false, "second", "main"});
    append(1);
  }).join();
  std::vector<std::string> owners;
  drain([&](Word, RecordReader, const ThreadInfo& owner) {
    EXPECT_EQ(owner.os_id, os_id);
    owners.emplace_back(owner.name);
  });
  EXPECT_THAT(owners, ElementsAre("native", "first", "second"));
}

TEST_F(ThreadBufferTest, KeepsEachThreadsOrderWhileItIsDrained) {
  constexpr Word kThreads = 4;
  constexpr Word kRecords = 50'000;
  std::vector<std::jthread> threads;
  std::atomic<Word> finished = 0;
  threads.reserve(kThreads);
  for (Word tag = 0; tag < kThreads; ++tag) {
    threads.emplace_back([&, tag] {
      for (Word number = 0; number < kRecords; ++number) append(tag, number);
      ++finished;
    });
  }
  std::vector<Word> next(kThreads);
  for (bool is_last = false; !is_last;) {
    is_last = finished == kThreads;
    drain([&](Word tag, RecordReader values, const ThreadInfo&) { ASSERT_EQ(values.word(), next.at(tag)++); });
  }
  EXPECT_THAT(next, testing::Each(kRecords));
}

TEST_F(ThreadBufferTest, WakesAWriterThatStandsStillThenDropsAndCounts) {
  static int wakeups = 0;
  ThreadBuffer::on_backlog([] { ++wakeups; });
  const std::string text(1008, 'x');
  constexpr std::size_t kRecordSize = 1024;
  constexpr std::size_t kOffered = 2 * ThreadBuffer::kMaxBacklog;

  // The second round shows that draining gives the room back.
  for (int round = 0; round < 2; ++round) {
    wakeups = 0;
    const std::uint64_t lost_before = ThreadBuffer::lost_bytes();
    for (std::size_t size = 0; size < kOffered; size += kRecordSize) append(1, text);
    std::size_t kept = 0;
    drain([&](Word, RecordReader, const ThreadInfo&) { kept += kRecordSize; });
    EXPECT_GT(wakeups, 0);
    EXPECT_NEAR(kept, ThreadBuffer::kMaxBacklog, kMiB);
    EXPECT_EQ(kept + ThreadBuffer::lost_bytes() - lost_before, kOffered);
  }
  ThreadBuffer::on_backlog(nullptr);
}

TEST(NonReentrantSite, ReadingTheHeapThereTripsAnAssertion) {
#ifdef NDEBUG
  GTEST_SKIP() << "assertions are off";
#endif
  struct InBarrier {};
  static gc::Slot slot;
  Channel<InBarrier>::subscribe([](const InBarrier&) { slot.load(); });
  EXPECT_DEATH(publish_non_reentrant([] { return InBarrier{}; }), "NonReentrantScope");
}

TEST_F(ThreadBufferTest, ThreadsThatHaveEndedLeaveNoBacklog) {
  const std::string text(kMiB, 'x');
  const std::uint64_t lost_before = ThreadBuffer::lost_bytes();
  for (std::size_t size = 0; size < 2 * ThreadBuffer::kMaxBacklog; size += text.size()) {
    std::thread([&] { append(1, text); }).join();
    discard_all();
  }
  EXPECT_EQ(ThreadBuffer::lost_bytes(), lost_before);
}

}  // namespace
}  // namespace godwit::jfr

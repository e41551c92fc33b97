#include "classlib/dumps/hprof_file.h"

#include <bit>
#include <cerrno>
#include <cstring>

#include "base/clock.h"

namespace godwit::classlib {

HprofFile::HprofFile(Descriptor file) : file_(std::move(file)), buffer_("JAVA PROFILE 1.0.2") {
  u1(0).u4(kWordSize).id(wall_clock_now() / kNanosPerMilli);
}

HprofFile& HprofFile::begin(Record tag) {
  end_record();
  u1(static_cast<Word>(tag)).u4(0).u4(0);  // A time that no reader uses, and the length.
  record_start_ = size();
  is_in_segment_ = tag == Record::kHeapSegment;
  return *this;
}

HprofFile& HprofFile::begin(HeapEntry tag) {
  constexpr std::size_t kUsualSegment = 64 * kMiB;
  if (!is_in_segment_ || size() - record_start_ > kUsualSegment) begin(Record::kHeapSegment);
  return u1(static_cast<Word>(tag));
}

HprofFile& HprofFile::number(Word value, std::size_t size) {
  if (buffer_.size() >= kMiB) flush();
  const Word swapped = std::byteswap(value);
  buffer_.append(reinterpret_cast<const char*>(&swapped) + kWordSize - size, size);
  return *this;
}

Word HprofFile::id_of_text(const std::string& text) {
  const auto [place, is_new] = texts_.try_emplace(text, texts_.size() + 1);
  if (is_new) begin(Record::kText).id(place->second).buffer_ += text;
  return place->second;
}

// A number is never split by a flush, so the length is either all in the buffer or all in the file.
void HprofFile::end_record() {
  if (record_start_ == 0) return;
  const std::uint32_t length = std::byteswap(static_cast<std::uint32_t>(size() - record_start_));
  const std::size_t place = record_start_ - sizeof(length);
  if (place >= written_) {
    std::memcpy(&buffer_[place - written_], &length, sizeof(length));
  } else if (error_ == 0 && pwrite(file_.get(), &length, sizeof(length), static_cast<off_t>(place)) < 0) {
    error_ = errno;
  }
}

void HprofFile::flush() {
  for (std::string_view rest = buffer_; !rest.empty() && error_ == 0;) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(file_.get(), rest.data(), rest.size()));
    if (count < 0) error_ = errno;
    rest.remove_prefix(std::max<ssize_t>(count, 0));
  }
  written_ += buffer_.size();
  buffer_.clear();
}

int HprofFile::finish() {
  begin(Record::kHeapEnd);
  flush();
  return error_;
}

}  // namespace godwit::classlib

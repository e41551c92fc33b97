// The framing of a file in the format HPROF 1.0.2: tagged records of big-endian numbers, with 8-byte ids.
#pragma once

#include <string>
#include <string_view>

#include "base/bits.h"
#include "base/descriptor.h"
#include "base/hash_map.h"

namespace godwit::classlib {

/// After a failed write it writes no more, and `finish` reports why.
class HprofFile : Pinned {
 public:
  enum class Record : std::uint8_t {
    kText = 0x01,
    kClass = 0x02,
    kFrame = 0x04,
    kTrace = 0x05,
    kHeapSegment = 0x1C,
    kHeapEnd = 0x2C,
  };

  enum class HeapEntry : std::uint8_t {
    kNativeRoot = 0x01,
    kLocalRoot = 0x03,
    kClassRoot = 0x05,
    kThreadRoot = 0x08,
    kClass = 0x20,
    kInstance = 0x21,
    kReferenceArray = 0x22,
    kPrimitiveArray = 0x23,
    kOtherRoot = 0xFF,
  };

  /// A segment's length has 32 bits, so no entry may be larger than this.
  static constexpr std::size_t kLargestEntry = 3 * kGiB;

  explicit HprofFile(Descriptor file);

  /// Each ends the record or entry before it.
  HprofFile& begin(Record tag);
  HprofFile& begin(HeapEntry tag);

  /// The low `size` bytes.
  HprofFile& number(Word value, std::size_t size);
  HprofFile& u1(Word value) { return number(value, 1); }
  HprofFile& u2(Word value) { return number(value, 2); }
  HprofFile& u4(Word value) { return number(value, 4); }
  HprofFile& id(Word value) { return number(value, kWordSize); }

  /// Writes a record for the text if it is new.
  Word id_of_text(const std::string& text);

  std::size_t size() const { return written_ + buffer_.size(); }
  /// Returns 0, or an errno.
  int finish();

 private:
  void end_record();
  void flush();

  Descriptor file_;
  std::string buffer_;
  std::size_t written_ = 0;
  std::size_t record_start_ = 0;  // Just past the length of the open record, or 0.
  bool is_in_segment_ = false;
  int error_ = 0;
  HashMap<std::string, Word> texts_;
};

}  // namespace godwit::classlib

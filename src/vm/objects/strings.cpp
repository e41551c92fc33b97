#include "vm/objects/strings.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_map>

#include "base/mutex.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"

namespace godwit::vm {
namespace {

enum class Coder : std::uint8_t { kLatin1, kUtf16 };

constinit KnownField<Object*> string_value{"java/lang/String", "value"};
constinit KnownField<Coder> string_coder{"java/lang/String", "coder"};

/// Text as a String holds it. Text that fits Latin-1 always is Latin-1, so equal strings have equal contents.
struct Contents {
  std::string_view bytes;
  Coder coder;

  bool operator==(const Contents&) const = default;
};

/// Valid until the next safepoint.
Contents contents_of(Object* string) {
  const std::span<char> bytes = static_cast<Array*>(string_value.get(string))->elements<char>();
  return {{bytes.data(), bytes.size()}, string_coder.get(string)};
}

bool is_ascii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](unsigned char byte) { return byte != 0 && byte < 0x80; });
}

Object* with_contents(std::u16string_view text, Object* (*use)(Contents)) {
  if (std::ranges::all_of(text, [](char16_t unit) { return unit <= 0xFF; })) {
    return use({std::string(text.begin(), text.end()), Coder::kLatin1});
  }
  return use({{reinterpret_cast<const char*>(text.data()), text.size() * sizeof(char16_t)}, Coder::kUtf16});
}

Object* with_contents(std::string_view modified_utf8, Object* (*use)(Contents)) {
  if (is_ascii(modified_utf8)) return use({modified_utf8, Coder::kLatin1});
  return with_contents(decode_modified_utf8(modified_utf8), use);
}

/// The contents are not in the heap.
Object* new_string(Contents contents) {
  const HandleScope scope;
  const auto length = std::min<std::size_t>(contents.bytes.size(), INT32_MAX);  // Too long for an array if it is cut.
  const Handle value(allocate_array(Type::kByte, static_cast<std::int32_t>(length)));
  contents.bytes.copy(value.array()->elements<char>().data(), length);
  Object* string = allocate_instance(known::string_class.get());
  string_value.set(string, value.get());
  string_coder.set(string, contents.coder);
  return string;
}

/// One stripe of the interned strings. It holds them weakly, and drops the dead whenever it has doubled in size.
class InternTable {
 public:
  /// Returns the string with these contents. If there is none, `candidate`, which may be null, becomes it.
  static Object* find_or_add(Contents contents, Object* candidate) {
    static std::array<InternTable, kStripes> stripes;
    const std::size_t hash = std::hash<std::string_view>{}(contents.bytes);
    return stripes[hash % kStripes].find_or_add(hash, contents, candidate);
  }

 private:
  static constexpr std::size_t kStripes = 64;
  static constexpr std::size_t kFirstSweep = 256;

  Object* find_or_add(std::size_t hash, Contents contents, Object* candidate) {
    const Locked locked(lock_);
    for (auto [entry, end] = entries_.equal_range(hash); entry != end;) {
      Object* string = entry->second->load_weak(gc::Strength::kPhantom);
      if (string != nullptr && contents_of(string) == contents) return string;
      entry = string == nullptr ? drop(entry) : std::next(entry);
    }
    if (candidate == nullptr) return nullptr;
    if (entries_.size() >= next_sweep_) sweep();
    entries_.emplace(hash, heap().weak_roots().allocate(candidate));
    return candidate;
  }

  using Entries = std::unordered_multimap<std::size_t, gc::Slot*>;

  Entries::iterator drop(Entries::iterator entry) GW_REQUIRES(lock_) {
    heap().weak_roots().release(entry->second);
    return entries_.erase(entry);
  }

  void sweep() GW_REQUIRES(lock_) {
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      entry = entry->second->peek_weak(gc::Strength::kPhantom) == nullptr ? drop(entry) : std::next(entry);
    }
    next_sweep_ = std::max(kFirstSweep, 2 * entries_.size());
  }

  Mutex lock_{LockRank::kStringTable};
  Entries entries_ GW_GUARDED_BY(lock_);
  std::size_t next_sweep_ GW_GUARDED_BY(lock_) = kFirstSweep;
};

Object* intern_contents(Contents contents) {
  Object* found = InternTable::find_or_add(contents, nullptr);
  return found != nullptr ? found : InternTable::find_or_add(contents, new_string(contents));
}

}  // namespace

Object* make_string(std::string_view modified_utf8) { return with_contents(modified_utf8, new_string); }

Object* make_string(std::u16string_view text) { return with_contents(text, new_string); }

Object* intern(std::string_view modified_utf8) { return with_contents(modified_utf8, intern_contents); }

Object* intern(Handle string) { return InternTable::find_or_add(contents_of(string.get()), string.get()); }

bool is_interned(Object* string) { return InternTable::find_or_add(contents_of(string), nullptr) == string; }

std::string utf8_of(Object* string) {
  const Contents contents = contents_of(string);
  if (contents.coder == Coder::kLatin1 && is_ascii(contents.bytes)) return std::string(contents.bytes);
  return encode_modified_utf8(utf16_of(string));
}

std::u16string utf16_of(Object* string) {
  const auto [bytes, coder] = contents_of(string);
  if (coder == Coder::kUtf16) return {reinterpret_cast<const char16_t*>(bytes.data()), bytes.size() / sizeof(char16_t)};
  const auto* latin1 = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return {latin1, latin1 + bytes.size()};
}

std::int32_t length_of(Object* string) {
  const auto [bytes, coder] = contents_of(string);
  return static_cast<std::int32_t>(coder == Coder::kUtf16 ? bytes.size() / sizeof(char16_t) : bytes.size());
}

}  // namespace godwit::vm

// A file that is whole at every moment.
//
// An update takes two writes, and a reader refuses a file that has had only one. So there are two copies: the update
// goes to a hidden one beside the destination, and then the two exchange names in one step. The copy that is now hidden
// is one update behind, and catches up at the start of the next. A kill or a full disk can only spoil the hidden copy.
// A copy that a reader still has open is left to that reader, unchanged, and a new one is made.
//
// Where there can be no second copy, or the file system cannot exchange names, the one file is updated in place.
#pragma once

#include <optional>

#include "base/bits.h"
#include "jfr/output/file.h"

namespace godwit::jfr {

struct FileUpdate {
  std::uint64_t tail_offset = 0;  // Not below the file's size.
  std::string_view tail;
  std::uint64_t header_offset = 0;
  std::string_view header;
};

/// Failures are std::system_error or std::runtime_error, with the reason but not the path.
class RecordingFile : Pinned {
 public:
  /// Checks that `path` can be written. A file that is there stays as it is until the first update.
  explicit RecordingFile(const std::string& path);
  /// One that nobody else can see, and so needs no second copy.
  explicit RecordingFile(File nameless) : shown_(std::move(nameless)), in_place_(true) {}
  ~RecordingFile() { remove_hidden_copy(); }

  /// Absolute, with links followed.
  const std::string& path() const { return path_; }
  /// After the first update.
  const File& contents() const { return *shown_; }

  /// After a failure the file is as it was, and takes no more updates.
  void update(const FileUpdate& update);

  /// Makes the file a copy of part of `source`, which may be its own contents.
  void replace_with(const File& source, std::uint64_t offset, std::uint64_t size);

 private:
  void create_hidden_copy();
  void remove_hidden_copy();
  void require_own_file() const;
  /// If it fails, the file is updated in place from then on.
  bool show_hidden_copy();
  void update_in_place(const FileUpdate& update);

  std::string path_;
  std::string hidden_path_;
  std::optional<File> shown_;
  std::optional<File> hidden_;
  bool in_place_ = false;
  std::uint64_t size_ = 0;

  // What the hidden copy lacks: all from this offset on, and the last header.
  std::uint64_t hidden_size_ = 0;
  std::uint64_t last_header_offset_ = 0;
  std::string last_header_;
};

}  // namespace godwit::jfr

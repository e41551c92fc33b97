// The file that a recording goes to, which is whole at every moment.
//
// An update takes two writes, and a reader refuses a file that has had only one. So there are two copies: the update
// goes to a hidden one beside the destination, and then the two exchange names in one step. The copy that is now hidden
// is one update behind, and catches up at the start of the next. A kill or a full disk can only spoil the hidden copy.
//
// Where there can be no second copy, or the file system cannot exchange names, the one file is updated in place.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/bits.h"

namespace godwit::jfr {

struct FileUpdate {
  std::uint64_t tail_offset = 0;
  std::string tail;  // It ends the file.
  std::uint64_t header_offset = 0;
  std::string header;
};

/// Failures are std::system_error or std::runtime_error, with the reason but not the path.
class RecordingFile : Pinned {
 public:
  /// Checks that `path` can be written. A file that is there stays as it is until the first update.
  explicit RecordingFile(const std::string& path);
  /// Removes the hidden copy.
  ~RecordingFile();

  /// Absolute, with links followed.
  const std::string& path() const { return path_; }

  /// After a failure the file is as it was, and takes no more updates.
  void update(FileUpdate update);

 private:
  class Copy;

  std::unique_ptr<Copy> create_hidden_copy() const;
  bool update_by_exchange(const FileUpdate& update);
  void update_in_place(const FileUpdate& update);

  std::string path_;
  std::unique_ptr<Copy> shown_;
  std::unique_ptr<Copy> hidden_;
  bool in_place_ = false;
  FileUpdate previous_;
};

}  // namespace godwit::jfr

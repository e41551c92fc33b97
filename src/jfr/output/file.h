// An open file that only its owner can read. Failures are std::system_error, with the reason but not the path.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bits.h"
#include "base/descriptor.h"

namespace godwit::jfr {

class File {
 public:
  /// Keeps what the file holds, if it exists.
  static File open(const std::string& path);
  /// Replaces the six X with which `pattern` ends.
  static File with_unique_name(std::string& pattern);
  /// It has no name, and is gone when it is closed.
  static File temporary_in(const std::string& folder);
  static File in_memory();

  void write_at(std::uint64_t offset, std::string_view bytes) const;
  /// Also within one file, if `to` is below `from`.
  void copy_from(const File& source, std::uint64_t from, std::uint64_t to, std::uint64_t size) const;
  void resize(std::uint64_t size) const;
  /// False if that cannot be told.
  bool is_open_elsewhere() const;
  bool is_at(const std::string& path) const;

 private:
  explicit File(int descriptor);

  Descriptor descriptor_;
};

/// An empty file with a name of its own, which is removed with this.
class ScratchFile : Pinned {
 public:
  explicit ScratchFile(const std::string& folder);
  ~ScratchFile();

  std::string path;
  File file;
};

/// Passes on the result of a system call that did not fail.
long checked(long result);

}  // namespace godwit::jfr

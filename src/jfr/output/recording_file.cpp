#include "jfr/output/recording_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <system_error>

namespace godwit::jfr {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kOwnerOnly = S_IRUSR | S_IWUSR;

/// Passes on the result of a system call that did not fail.
template <typename Result>
Result checked(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

}  // namespace

class RecordingFile::Copy : Pinned {
 public:
  Copy(int descriptor, std::string hidden_name) : hidden_path(std::move(hidden_name)), descriptor_(descriptor) {}

  ~Copy() {
    if (!hidden_path.empty()) unlink(hidden_path.c_str());
    close(descriptor_);
  }

  void apply(const FileUpdate& update) const {
    write_at(update.tail_offset, update.tail);
    write_at(update.header_offset, update.header);
  }

  /// Drops whatever follows the update's tail.
  void trim_to(const FileUpdate& update) const {
    checked(ftruncate(descriptor_, static_cast<off_t>(update.tail_offset + update.tail.size())));
  }

  void make_private() const { checked(fchmod(descriptor_, kOwnerOnly)); }

  bool is_at(const std::string& path) const {
    struct stat own {};
    struct stat named {};
    checked(fstat(descriptor_, &own));
    return stat(path.c_str(), &named) == 0 && named.st_dev == own.st_dev && named.st_ino == own.st_ino;
  }

  /// Empty while this copy is the one that is shown.
  std::string hidden_path;

 private:
  void write_at(std::uint64_t offset, std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written =
          checked(TEMP_FAILURE_RETRY(pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset))));
      bytes.remove_prefix(written);
      offset += written;
    }
  }

  int descriptor_;
};

RecordingFile::RecordingFile(const std::string& path) {
  std::error_code error;
  path_ = fs::weakly_canonical(fs::absolute(path), error);
  if (error) throw std::system_error(error);

  const fs::file_status status = fs::status(path_, error);
  if (fs::exists(status)) {
    if (!fs::is_regular_file(status)) throw std::runtime_error("it is not a regular file");
    checked(access(path_.c_str(), W_OK));
    in_place_ = access(fs::path(path_).parent_path().c_str(), W_OK) != 0;
  }
  if (!in_place_) hidden_ = create_hidden_copy();
}

RecordingFile::~RecordingFile() = default;

std::unique_ptr<RecordingFile::Copy> RecordingFile::create_hidden_copy() const {
  std::string name = fs::path(path_).replace_filename(".godwit-recording-XXXXXX");
  const int descriptor = checked(mkostemp(name.data(), O_CLOEXEC));  // For its owner only.
  return std::make_unique<Copy>(descriptor, std::move(name));
}

void RecordingFile::update(FileUpdate update) {
  // Exchanging with somebody else's file would hide it, and in the end remove it.
  if (shown_ != nullptr && !shown_->is_at(path_)) throw std::runtime_error("the file was removed or replaced");
  if (!in_place_ && !update_by_exchange(update)) {
    in_place_ = true;
    hidden_.reset();
  }
  if (in_place_) update_in_place(update);
  previous_ = std::move(update);
}

bool RecordingFile::update_by_exchange(const FileUpdate& update) {
  if (hidden_ == nullptr) hidden_ = create_hidden_copy();
  hidden_->apply(previous_);
  hidden_->apply(update);
  const unsigned how = shown_ != nullptr ? RENAME_EXCHANGE : 0;
  if (renameat2(AT_FDCWD, hidden_->hidden_path.c_str(), AT_FDCWD, path_.c_str(), how) != 0) return false;
  std::swap(shown_, hidden_);
  std::string name = std::exchange(shown_->hidden_path, {});
  if (hidden_ != nullptr) hidden_->hidden_path = std::move(name);
  return true;
}

void RecordingFile::update_in_place(const FileUpdate& update) {
  const bool is_first = shown_ == nullptr;
  if (is_first) {
    shown_ = std::make_unique<Copy>(checked(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, kOwnerOnly)), "");
    shown_->make_private();
  }
  try {
    shown_->apply(update);
    if (is_first) shown_->trim_to(update);
  } catch (const std::system_error&) {
    shown_->trim_to(previous_);
    shown_->apply(previous_);
    throw;
  }
}

}  // namespace godwit::jfr

#include "jfr/output/recording_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <system_error>

namespace godwit::jfr {

namespace fs = std::filesystem;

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
  if (!in_place_) create_hidden_copy();
}

void RecordingFile::create_hidden_copy() {
  hidden_path_ = fs::path(path_).replace_filename(".godwit-recording-XXXXXX");
  hidden_ = File::with_unique_name(hidden_path_);
  hidden_size_ = 0;
}

void RecordingFile::remove_hidden_copy() {
  if (hidden_) unlink(hidden_path_.c_str());
  hidden_.reset();
}

void RecordingFile::require_own_file() const {
  // Exchanging with somebody else's file would hide it, and in the end remove it.
  if (shown_ && !path_.empty() && !shown_->is_at(path_)) throw std::runtime_error("the file was removed or replaced");
}

bool RecordingFile::show_hidden_copy() {
  const auto rename = [&](unsigned how) {
    return renameat2(AT_FDCWD, hidden_path_.c_str(), AT_FDCWD, path_.c_str(), how) == 0;
  };
  // To rename a file over an earlier one makes ext4 write it out at once, which takes a millisecond or more.
  if (std::error_code error; !shown_ && fs::is_regular_file(path_, error) && rename(RENAME_EXCHANGE)) {
    unlink(hidden_path_.c_str());
  } else {
    in_place_ = !rename(shown_ ? RENAME_EXCHANGE : 0);
  }
  if (in_place_) {
    remove_hidden_copy();
  } else {
    std::swap(shown_, hidden_);
    hidden_size_ = size_;
  }
  return !in_place_;
}

void RecordingFile::update(const FileUpdate& update) {
  require_own_file();
  if (!in_place_) {
    if (hidden_ && shown_ && hidden_->is_open_elsewhere()) remove_hidden_copy();
    if (!hidden_) create_hidden_copy();
    if (shown_) hidden_->copy_from(*shown_, hidden_size_, hidden_size_, size_ - hidden_size_);
    if (last_header_offset_ != update.header_offset) hidden_->write_at(last_header_offset_, last_header_);
    hidden_->write_at(update.tail_offset, update.tail);
    hidden_->write_at(update.header_offset, update.header);
  }
  if (in_place_ || !show_hidden_copy()) update_in_place(update);
  size_ = update.tail_offset + update.tail.size();
  last_header_offset_ = update.header_offset;
  last_header_ = update.header;
}

void RecordingFile::update_in_place(const FileUpdate& update) {
  if (!shown_) {
    shown_ = File::open(path_);
    shown_->resize(0);
  }
  try {
    shown_->write_at(update.tail_offset, update.tail);
    shown_->write_at(update.header_offset, update.header);
  } catch (const std::system_error&) {
    shown_->resize(size_);
    throw;
  }
}

void RecordingFile::replace_with(const File& source, std::uint64_t offset, std::uint64_t size) {
  require_own_file();
  if (!in_place_) {
    remove_hidden_copy();
    create_hidden_copy();
    hidden_->copy_from(source, offset, 0, size);
  }
  if (in_place_ || !show_hidden_copy()) {
    if (!shown_) shown_ = File::open(path_);
    shown_->copy_from(source, offset, 0, size);
    shown_->resize(size);
  }
  remove_hidden_copy();
  size_ = size;
  last_header_.clear();
}

}  // namespace godwit::jfr

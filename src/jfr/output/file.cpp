#include "jfr/output/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "base/bits.h"

namespace godwit::jfr {
namespace {

constexpr mode_t kOwnerOnly = S_IRUSR | S_IWUSR;

}  // namespace

long checked(long result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

File::File(int descriptor) : descriptor_(static_cast<int>(checked(descriptor))) {}

File File::open(const std::string& path) {
  File file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, kOwnerOnly));
  // This fails for a file that another user has made for us, and whose mode is theirs to choose.
  fchmod(file.descriptor_.get(), kOwnerOnly);
  return file;
}

File File::with_unique_name(std::string& pattern) { return File(mkostemp(pattern.data(), O_CLOEXEC)); }

File File::temporary_in(const std::string& folder) { return ScratchFile(folder).file; }

File File::in_memory() { return File(memfd_create("flight recording", MFD_CLOEXEC)); }

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written =
        checked(TEMP_FAILURE_RETRY(pwrite(descriptor_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset))));
    bytes.remove_prefix(written);
    offset += written;
  }
}

void File::copy_from(const File& source, std::uint64_t from, std::uint64_t to, std::uint64_t size) const {
  // The kernel copies once, or shares the blocks. It declines overlapping ranges and some pairs of file systems.
  auto in = static_cast<off_t>(from);
  auto out = static_cast<off_t>(to);
  for (ssize_t copied = 0; size != 0; size -= copied) {
    copied = copy_file_range(source.descriptor_.get(), &in, descriptor_.get(), &out, size, 0);
    if (copied <= 0) break;
  }
  const std::size_t step = std::min(size, 256 * kKiB);
  const auto part = std::make_unique_for_overwrite<char[]>(step);
  for (std::size_t done = 0; done < size;) {
    const std::size_t count = checked(TEMP_FAILURE_RETRY(
        pread(source.descriptor_.get(), part.get(), std::min(step, size - done), static_cast<off_t>(in + done))));
    if (count == 0) throw std::runtime_error("the file was cut short");
    write_at(out + done, {part.get(), count});
    done += count;
  }
}

void File::resize(std::uint64_t size) const { checked(ftruncate(descriptor_.get(), static_cast<off_t>(size))); }

bool File::is_open_elsewhere() const {
  // Only a file's sole user gets a lease on it. Whoever opens it during the lease sends a signal: a harmless one.
  fcntl(descriptor_.get(), F_SETSIG, SIGURG);
  if (fcntl(descriptor_.get(), F_SETLEASE, F_WRLCK) != 0) return errno == EAGAIN;
  fcntl(descriptor_.get(), F_SETLEASE, F_UNLCK);
  return false;
}

bool File::is_at(const std::string& path) const {
  struct stat own{};
  struct stat named{};
  checked(fstat(descriptor_.get(), &own));
  return stat(path.c_str(), &named) == 0 && named.st_dev == own.st_dev && named.st_ino == own.st_ino;
}

ScratchFile::ScratchFile(const std::string& folder)
    : path(folder + "/.godwit-recording-XXXXXX"), file(File::with_unique_name(path)) {}

ScratchFile::~ScratchFile() { unlink(path.c_str()); }

}  // namespace godwit::jfr

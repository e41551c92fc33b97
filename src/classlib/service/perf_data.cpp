#include "classlib/service/perf_data.h"

#include <dirent.h>
#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <csignal>
#include <cstring>

#include "base/descriptor.h"
#include "base/text/format.h"
#include "classlib/reflection/objects.h"
#include "classlib/service/about_vm.h"
#include "classlib/service/temporary_file.h"
#include "classlib/system/registration.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/thread.h"

namespace godwit::classlib {
namespace {

constexpr std::string_view kFolderPrefix = "hsperfdata_";

// Version 2.0 of the format that sun.jvmstat reads.

struct Prologue {
  std::array<std::uint8_t, 4> magic{0xCA, 0xFE, 0xC0, 0xC0};
  std::uint8_t is_little_endian = 1;
  std::uint8_t major_version = 2;
  std::uint8_t minor_version = 0;
  std::uint8_t is_accessible = 1;
  std::uint32_t used = 0;
  std::uint32_t overflow = 0;
  std::int64_t modified = 0;
  std::uint32_t first_entry = sizeof(Prologue);
  std::uint32_t entry_count = 0;
};

/// A name and a value follow it.
struct EntryHeader {
  std::uint32_t length;
  std::uint32_t name_offset = sizeof(EntryHeader);
  std::uint32_t element_count;
  char type = 'B';
  std::uint8_t flags = 0;
  std::uint8_t units = 5;        // A string.
  std::uint8_t variability = 1;  // Constant.
  std::uint32_t value_offset;
};

template <typename T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

std::string entry(std::string_view name, std::string_view value) {
  const auto value_offset = static_cast<std::uint32_t>(sizeof(EntryHeader) + name.size() + 1);
  const auto element_count = static_cast<std::uint32_t>(value.size() + 1);
  const auto length = static_cast<std::uint32_t>(align_up(value_offset + element_count, kWordSize));
  const EntryHeader header{.length = length, .element_count = element_count, .value_offset = value_offset};
  std::string bytes = bytes_of(header).append(name).append(1, '\0').append(value);
  bytes.resize(length);
  return bytes;
}

std::string contents(bool is_attachable) {
  std::vector<std::string> entries{entry("sun.rt.javaCommand", launch_property("sun.java.command")),
                                   entry("java.rt.vmArgs", vm_arguments()), entry("java.rt.vmFlags", ""),
                                   entry("sun.rt.jvmCapabilities", is_attachable ? "10" : "00")};
  for (const std::string_view name :
       {"java.vm.name", "java.vm.version", "java.vm.vendor", "java.vm.info", "java.home"}) {
    entries.push_back(entry(format("java.property.{}", name), launch_property(name)));
  }
  std::string body;
  for (const std::string& each : entries) body += each;
  std::string bytes = bytes_of(Prologue{.used = static_cast<std::uint32_t>(sizeof(Prologue) + body.size()),
                                        .entry_count = static_cast<std::uint32_t>(entries.size())}) +
                      body;
  bytes.resize(align_up(bytes.size(), getpagesize()));  // HotSpot maps nothing else.
  return bytes;
}

std::vector<std::string> names_in(const std::string& path) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  while (const dirent* next = folder == nullptr ? nullptr : readdir(folder.get())) names.emplace_back(next->d_name);
  return names;
}

std::string user_name() {
  std::array<char, 4096> buffer{};
  passwd user{};
  passwd* found = nullptr;
  getpwuid_r(geteuid(), &user, buffer.data(), buffer.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(geteuid());
}

/// Another user may have made it first, or put a link in its place.
bool make_private_folder(const std::string& path) {
  constexpr mode_t kMode = 0755;
  mkdir(path.c_str(), kMode);
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// A VM holds a lock on its file, which shows it to be alive even from another namespace of process ids.
void remove_stale_files(const std::string& folder) {
  for (const std::string& name : names_in(folder)) {
    const auto pid = static_cast<pid_t>(std::strtol(name.c_str(), nullptr, 10));
    if (pid <= 0 || name != std::to_string(pid) || (pid != getpid() && (kill(pid, 0) == 0 || errno != ESRCH))) continue;
    const std::string path = format("{}/{}", folder, name);
    const Descriptor file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (file && flock(file.get(), LOCK_EX | LOCK_NB) == 0) unlink(path.c_str());
  }
}

TemporaryFile own_file;
Descriptor own_lock;

/// Empty if there is none.
std::span<char> map_file_of(pid_t pid) {
  const vm::BlockedScope blocked;
  for (const std::string& name : names_in("/tmp")) {
    if (!name.starts_with(kFolderPrefix)) continue;
    const Descriptor file(
        open(format("/tmp/{}/{}", name, pid).c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    struct stat status{};
    if (!file || fstat(file.get(), &status) != 0 || !fits<std::int32_t>(status.st_size)) continue;
    void* memory = mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, file.get(), 0);
    if (memory != MAP_FAILED) return {static_cast<char*>(memory), static_cast<std::size_t>(status.st_size)};
  }
  return {};
}

vm::Object* attach(vm::Object* /*perf*/, std::int32_t pid) {
  const std::span<char> file = map_file_of(pid == 0 ? getpid() : pid);
  if (file.empty()) vm::throw_new(vm::errors::kIllegalArgument, "Process not found");
  return make_direct_buffer(file.data(), std::ssize(file));
}

void detach(vm::Object* /*perf*/, vm::Object* buffer) {
  const std::span<char> file = memory_of(buffer);
  munmap(file.data(), file.size());
}

}  // namespace

void publish_perf_data(bool is_attachable) {
  const std::string folder = format("/tmp/{}{}", kFolderPrefix, user_name());
  if (!make_private_folder(folder)) return;
  remove_stale_files(folder);
  const std::string bytes = contents(is_attachable);
  own_file.create(format("{}/{}", folder, getpid()), [&](const std::string& path) {
    own_lock = Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!own_lock) return false;
    flock(own_lock.get(), LOCK_EX | LOCK_NB);
    return write(own_lock.get(), bytes.data(), bytes.size()) == std::ssize(bytes) || unlink(path.c_str()) != 0;
  });
}

void withdraw_perf_data() { own_file.remove_for_good(); }

void register_perf_data_builtins() {
  register_builtins("jdk/internal/perf/Perf", {{"attach0", vm::kBuiltin<attach>}, {"detach", vm::kBuiltin<detach>}});
}

}  // namespace godwit::classlib
